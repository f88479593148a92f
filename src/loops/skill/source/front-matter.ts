import { parseDocument } from "yaml";
import { z } from "zod";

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
  const document = parseDocument(source, { logLevel: "silent" });
  const [error] = document.errors;
  if (error) {
    const line = opening.split("\n").length - 1 + (error.linePos?.[0].line ?? 1);
    return invalid(`line ${line} is not valid YAML (look for a ": " outside quotes, a tab or a no-break space)`);
  }
  const keys = z.record(z.string(), z.unknown()).safeParse(contentOf(document)).data;
  return keys ? { kind: "valid", keys, body } : invalid("its front matter is not a list of `key: value` lines");
}

function contentOf(document: ReturnType<typeof parseDocument>): unknown {
  try {
    return document.toJS() ?? {};
  } catch {
    // An alias that leads nowhere, or to too much.
    return undefined;
  }
}
