import { existsSync } from "node:fs";
import { join } from "node:path";
import { Liquid, type Template } from "liquidjs";
import type { Access } from "../../agents/agent.ts";
import { PawlError } from "../../system/errors.ts";
import { readText } from "../../system/files.ts";
import { fenced } from "../../system/text.ts";
import type { Prompt } from "../events.ts";

/** `Facts` is what its brief is rendered from. */
export interface Role<Facts> {
  name: string;
  access: Access;
  /** Markdown: the instructions, a line `<!-- brief -->`, then a Liquid template over the facts. */
  prompt: string;
  /** A small model will do. */
  small?: boolean;
  webSearch?: boolean;
  /** Never set: it only ties the role to the type of its facts. */
  facts?: (facts: Facts) => void;
}

export type AnyRole = Role<never>;

const BRIEF_MARK = "<!-- brief -->";
const MAX_INSTRUCTIONS_BYTES = 64 * 1024;

/** A project's `.pawl/roles/<role>.md` takes the place of the instructions. The brief stays, so it needs no template. */
export function promptOf(role: AnyRole, projectHome: string): Prompt {
  const [instructions = "", brief = ""] = role.prompt.split(BRIEF_MARK);
  const file = join(projectHome, ".pawl", "roles", `${role.name.replace(":", "-")}.md`);
  if (!existsSync(file)) return { instructions: instructions.trim(), brief };
  const own = readText(file, MAX_INSTRUCTIONS_BYTES).trim();
  if (own === "")
    throw new PawlError("usage", `${file} is empty.`, "Write the role's instructions there, or delete it.");
  return { instructions: own, brief };
}

const liquid = new Liquid({ strictVariables: true, strictFilters: true, jsTruthy: true });
liquid.registerFilter("fenced", fenced);

const parsed = new Map<string, Template[]>();

export function render({ instructions, brief }: Prompt, facts: object): string {
  // A tag on a line of its own leaves no blank line.
  const template = parsed.get(brief) ?? liquid.parse(brief.replace(/%\}\r?\n/g, "%}"));
  parsed.set(brief, template);
  return `${instructions}\n\n${String(liquid.renderSync(template, facts)).trim()}\n`.trimStart();
}
