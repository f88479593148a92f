import { resolve } from "node:path";
import which from "which";
import { detectTestCommands } from "../../checks/detect.ts";
import { programsOf } from "../../checks/guard/shell-words.ts";
import type { Config } from "../../config/schema.ts";
import { listSome } from "../../system/text.ts";
import { type Project, pathInProject } from "../../workspace/project.ts";
import { uncopiedFiles } from "../../workspace/supplies/supplies.ts";
import type { Diagnosis } from "./diagnosis.ts";

/** The checks are looked at, not run: in the person's own folder they could change files, or take an hour. */
export async function diagnoseChecks(project: Project, config: Config): Promise<Diagnosis[]> {
  if (config.checks.length === 0) {
    const [found] = detectTestCommands(project.home);
    const fix = found ? `\`pawl init\` would set \`${found}\`.` : "Add your test command under `checks:` in pawl.yaml.";
    return [{ level: "warning", subject: "checks", text: "none are configured, so each run needs --check", fix }];
  }
  const diagnoses = config.checks.map((command): Diagnosis => {
    const subject = `check \`${command}\``;
    const missing = programsOf(command).find(
      (program) => !which.sync(program.includes("/") ? resolve(project.home, program) : program, { nothrow: true }),
    );
    if (!missing) return { level: "ok", subject, text: "its program exists" };
    const level = config.setup ? "warning" : "problem";
    return {
      level,
      subject,
      text: `there is no program ${missing}`,
      fix: "Install it, or correct `checks:` in pawl.yaml.",
    };
  });

  const uncopied = project.gitDir
    ? await uncopiedFiles({ cwd: project.root }, pathInProject(project, project.home), config.copy)
    : [];
  if (uncopied.length === 0) return diagnoses;
  const fix = "If the checks need them, list them under `copy:` in pawl.yaml.";
  return [
    ...diagnoses,
    { level: "warning", subject: "ignored files", text: `${listSome(uncopied)} will not be in a run's worktree`, fix },
  ];
}
