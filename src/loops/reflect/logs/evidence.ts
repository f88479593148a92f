import type { LogSource } from "../../../agents/log-events.ts";
import { printable } from "../../../system/text.ts";
import type { LogQuote } from "./scan-types.ts";

const MAX_QUOTE_LENGTH = 200;
/** What JSON escapes, with a terminal's colour codes. */
const ESCAPED = /\p{Cc}\[[\d;]*m|["\\\p{Cc}]/u;
/** What some JSON writers escape besides. */
const SOMETIMES_ESCAPED = /[^ -~]|["\\/<>&']/;

/**
 * Finds `passage` in the record that it was read from. The quote is a stretch of it that no escape interrupts, so it
 * stands both in the file's bytes and in the decoded text. `whole` is the string that the passage is part of.
 */
export function evidenceOf({ file, line, raw }: LogSource, passage: string, whole: string = passage): LogQuote {
  // In a record of many lines, the same words may also be in the call that precedes the result.
  const from = Math.max(0, raw.indexOf(JSON.stringify(whole.slice(0, 200)).slice(0, -1)));
  const candidates = [...stretches(passage, ESCAPED), ...stretches(passage, SOMETIMES_ESCAPED)];
  const quote = candidates.find((stretch) => raw.includes(stretch, from)) ?? fallbackQuote(raw, from);
  return { file, line: line + raw.slice(0, raw.indexOf(quote, from)).split("\n").length - 1, quote };
}

/** The start of a text, on one line. It ends between words and before any key: half a secret escapes redaction. */
export function excerpt(text: string, maxLength: number): string {
  const [start = ""] = wholeWords(text.trimStart(), maxLength).split("-----BEGIN");
  const line = printable(start).replace(/\s+/g, " ").trim();
  return start.length < text.trim().length ? `${line} …` : line;
}

/** Sentences before single words, which may be a secret without the name that marks it as one. */
function stretches(passage: string, separator: RegExp): string[] {
  const all = wholeWords(passage.trimStart(), 10 * MAX_QUOTE_LENGTH)
    .split(separator)
    .map((stretch) => wholeWords(stretch.trim(), MAX_QUOTE_LENGTH))
    .filter((stretch) => /[\p{L}\p{N}]/u.test(stretch));
  return [...all.filter((stretch) => stretch.includes(" ")), ...all];
}

/** For a result without words: what marks it as failed, or else the record's first word. */
function fallbackQuote(raw: string, from: number): string {
  const rest = raw.slice(from);
  const mark = /exit(?:ed with)?[ _]?(?:code)?\\?"?:? ?[1-9]\d*|"is_?error": ?true|"status": ?"\w+"/i.exec(rest);
  return (mark ?? /\w+/.exec(rest))?.[0] ?? "";
}

function wholeWords(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  // Outside ASCII, where words need no spaces between them, no token goes on either.
  let end = maxLength;
  while (end > 0 && /[!-~\udc00-\udfff]/.test(text.charAt(end))) end--;
  return text.slice(0, end).trimEnd();
}
