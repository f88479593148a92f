import { parseDocument } from "yaml";
import { z } from "zod";

export type FrontMatter =
  | { kind: "valid"; keys: Record<string, unknown>; body: string }
  | { kind: "absent"; body: string }
  | { kind: "invalid"; problem: string };

const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /^---[ \t]*$/m;

export function frontMatterOf(text: string): FrontMatter {
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return { kind: "absent", body: text };
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (!closing) return { kind: "invalid", problem: "its front matter has no closing `---` line" };

  const document = parseDocument(rest.slice(0, closing.index), { logLevel: "silent" });
  const [error] = document.errors;
  if (error) {
    const line = opening.split("\n").length - 1 + (error.linePos?.[0].line ?? 1);
    return {
      kind: "invalid",
      problem: `line ${line} is not valid YAML (look for a ": " outside quotes, a tab or a no-break space)`,
    };
  }
  const keys = z.record(z.string(), z.unknown()).safeParse(contentOf(document)).data;
  if (!keys) return { kind: "invalid", problem: "its front matter is not a list of `key: value` lines" };
  return { kind: "valid", keys, body: rest.slice(closing.index + closing[0].length) };
}

function contentOf(document: ReturnType<typeof parseDocument>): unknown {
  try {
    return document.toJS() ?? {};
  } catch {
    // An alias that leads nowhere, or to too much.
    return undefined;
  }
}
