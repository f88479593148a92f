import { lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import which from "which";
import { stringify } from "yaml";
import { CLI_AGENTS } from "../../agents/index.ts";
import type { CommandFile, CommandFormat } from "../../agents/profile.ts";
import { writeAtomically } from "../../system/atomic.ts";
import { sha256 } from "../../system/hash.ts";
import { table } from "../../system/terminal.ts";
import { printable } from "../../system/text.ts";
import type { Project } from "../../workspace/project.ts";
import { AGENT_COMMANDS } from "./commands.ts";

export interface InstallFlags {
  agent?: string;
  global?: boolean;
  force?: boolean;
}

const STAMP = /^# Written by pawl.*\n/m;

/** Writes each agent's commands, or brings them up to date. A file that the person wrote or edited stays. */
export function installCommands(project: Project, { agent, global = false, force = false }: InstallFlags): number {
  const hosts = CLI_AGENTS.filter(({ type }) => agent === undefined || type === agent).flatMap(({ cli, commands }) =>
    commands ? { ...commands, title: cli.title } : [],
  );
  const folderOf = (host: CommandFormat): string =>
    global ? host.userFolder() : join(project.home, host.projectFolder);
  const shown = (path: string): string => (global ? path : relative(project.cwd, path));
  const kept: string[] = [];
  for (const host of hosts) {
    for (const [name, file] of AGENT_COMMANDS.flatMap((command) => Object.entries(host.files(command)))) {
      const path = join(folderOf(host), name);
      if (force || isReplaceable(path)) {
        mkdirSync(dirname(path), { recursive: true });
        writeAtomically(path, stamped(textOf(file)), { sync: false });
      } else kept.push(shown(path));
    }
  }

  const rows = hosts.map((host) => [`  ${host.title}`, shown(folderOf(host)), `${host.sigil}pawl-review README.md`]);
  const lines = [
    `Installed ${AGENT_COMMANDS.map(({ name }) => name).join(", ")}:`,
    ...table(rows),
    ...kept.map((path) => `Kept ${path}, which is yours. --force replaces it.`),
    !which.sync("pawl", { nothrow: true }) && "They run `pawl`, which is not on your PATH yet.",
    "An agent that is open finds them when it next starts.",
  ];
  console.log(printable(lines.filter(Boolean).join("\n")));
  return 0;
}

function textOf(file: CommandFile): string {
  return typeof file === "string" ? file : `---\n${stringify(file.frontMatter, { lineWidth: 0 })}---\n\n${file.body}`;
}

/** Whether nothing is there, or a file just as some version of pawl wrote it. */
function isReplaceable(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return !stats;
  // git may have changed the line ends.
  const text = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
  return text === stamped(text.replace(STAMP, ""));
}

/** With a comment that holds a sum of the rest: inside the front matter if there is any, where no model reads it. */
function stamped(text: string): string {
  const sum = sha256(text, 8);
  const stamp = `# Written by pawl (${sum}). \`pawl init --skills\` updates it unless it is edited.\n`;
  return text.startsWith("---\n") ? text.replace("\n---\n", `\n${stamp}---\n`) : stamp + text;
}
