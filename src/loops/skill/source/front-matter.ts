import { z } from "zod";
import { parseYaml } from "../../../system/yaml.ts";

/** `body` is the text below it, or all of it where none opens and closes. */
export type FrontMatter = { body: string } & (
  | { kind: "valid"; keys: Record<string, unknown> }
  | { kind: "absent" }
  | { kind: "invalid"; problem: string; source: string }
);

const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /^---[ \t]*$/m;

export function frontMatterOf(text: string): FrontMatter {
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return { kind: "absent", body: text };
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (!closing)
    return { kind: "invalid", problem: "its front matter has no closing `---` line", source: "", body: text };

  const source = rest.slice(0, closing.index);
  const body = rest.slice(closing.index + closing[0].length);
  const invalid = (problem: string): FrontMatter => ({ kind: "invalid", problem, source, body });
  const { value, error, lineAt } = parseYaml(source);
  if (error) {
    const line = opening.split("\n").length - 1 + lineAt(error.pos[0]);
    if (error.code === "RESOURCE_EXHAUSTION") return invalid(`line ${line} is past a limit: ${error.message}`);
    return invalid(`line ${line} is not valid YAML (look for a ": " outside quotes, a tab or a no-break space)`);
  }
  const keys = z.record(z.string(), z.unknown()).safeParse(value ?? {}).data;
  return keys ? { kind: "valid", keys, body } : invalid("its front matter is not a list of `key: value` lines");
}
