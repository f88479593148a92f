import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../../config/schema.ts";
import { sandboxOf } from "../../engine/sandbox.ts";
import { MINUTE } from "../../system/duration.ts";
import { inheritedEnvironment } from "../../system/environment.ts";
import { runProcess } from "../../system/run-process.ts";
import type { Sandbox } from "../../system/sandbox/sandbox.ts";
import { inScratchFolder } from "../../system/scratch.ts";
import type { Project } from "../../workspace/project.ts";
import { type Diagnosis, problemOf } from "./diagnosis.ts";

const subject = "sandbox";

/** Proves it by two writes to scratch files, of which one has to fail. */
export async function diagnoseSandbox(project: Project, config: Config): Promise<Diagnosis> {
  try {
    const sandbox = sandboxOf(config, project);
    if (!sandbox) {
      const text = "off, so agents and checks can reach all that you can";
      return { level: "warning", subject, text, fix: "Remove `sandbox: false` from the config." };
    }
    const { inside, outside } = await tryWrites(sandbox.bare);
    if (inside && !outside) return { level: "ok", subject, text: `${sandbox.name} refused a write outside its folder` };
    const text = `${sandbox.name} ${outside ? "allowed a write outside" : "refused a write inside"} its folder`;
    return {
      level: "problem",
      subject,
      text,
      fix: "Leave no agent alone on this machine, and report this as a fault in pawl.",
    };
  } catch (error) {
    return problemOf(subject, error, "Correct it in pawl.yaml.");
  }
}

function tryWrites(sandbox: Sandbox): Promise<{ inside: boolean; outside: boolean }> {
  return inScratchFolder(async (scratch) => {
    const cwd = join(scratch, "work");
    mkdirSync(cwd);
    const command = "echo > inside; echo > ../outside";
    await runProcess({
      command,
      cwd,
      env: inheritedEnvironment(),
      timeoutMs: MINUTE,
      sandbox: sandbox.with({ writable: [cwd] }),
    });
    return { inside: existsSync(join(cwd, "inside")), outside: existsSync(join(scratch, "outside")) };
  });
}
