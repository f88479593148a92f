import { join } from "node:path";
import type { Access } from "../../agents/agent.ts";
import { PawlError } from "../../system/errors.ts";
import { listFolder, readText } from "../../system/files.ts";
import type { Prompt } from "../events.ts";

/** `Facts` is what its brief is rendered from. */
export interface Role<Facts> {
  name: string;
  /** What it was called before. A config or a role's file under that name still holds. */
  formerName?: string;
  /** `scratch` is a copy with the project's dependencies, in which it may run commands. What it changes is discarded. */
  access: Access;
  /** A `scratch` role only reads where there is no sandbox, unless it is of no use without commands. */
  needsShell?: boolean;
  /** Markdown: the instructions, a line `<!-- brief -->`, then a Liquid template over the facts. */
  prompt: string;
  /** Who plays it, whatever the config says of the role. */
  agent?: string;
  /** A small model will do, where the agent has one. */
  small?: boolean;
  webSearch?: boolean;
  /** Its calls are compared with each other, so no fallback may take one over. */
  isMeasured?: boolean;
  /** Never set: it only ties the role to the type of its facts. */
  facts?: (facts: Facts) => void;
}

export type AnyRole = Role<never>;

export const BRIEF_MARK = "<!-- brief -->";
const MAX_INSTRUCTIONS_BYTES = 64 * 1024;

/** A project's `.pawl/roles/<role>.md` takes the place of the instructions. The brief stays, so it needs no template. */
export function promptOf(role: AnyRole, projectHome: string): Prompt {
  const [instructions = "", brief = ""] = role.prompt.split(BRIEF_MARK);
  const files = roleFiles(projectHome);
  const file = files.get(fileNameOf(role.name)) ?? files.get(role.formerName ?? role.name.replace(/.*:/, ""));
  if (!file) return { instructions: instructions.trim(), brief };
  const own = readText(file, MAX_INSTRUCTIONS_BYTES).trim();
  if (own === "")
    throw new PawlError("usage", `${file} is empty.`, "Write the role's instructions there, or delete it.");
  return { instructions: own, brief };
}

/** The project's own prompts, by their names in lower case and with hyphens. */
export function roleFiles(projectHome: string): Map<string, string> {
  const folder = join(projectHome, ".pawl", "roles");
  const files = listFolder(folder).filter((file) => /^(?!\.|readme\.).+\.md$/i.test(file));
  const byName = new Map<string, string>();
  for (const file of files) {
    const name = fileNameOf(file.slice(0, -3));
    const other = byName.get(name);
    if (other)
      throw new PawlError("usage", `${other} and ${file} name the same role.`, "Rename or delete one of them.");
    byName.set(name, join(folder, file));
  }
  return byName;
}

/** Not every file system takes the colon of `critic:style`, or tells letter case. */
function fileNameOf(role: string): string {
  return role.toLowerCase().replace(/[:\s]+/g, "-");
}
