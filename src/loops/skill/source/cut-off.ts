import { parseJson } from "../../../system/text.ts";

const STAND_IN =
  /^[^\w\n]*(?:(?:the )?(?:rest|remainder|remaining|existing|previous)\b[\w ]{0,40}\b(?:unchanged|omitted|the same|as before)|(?:output |content |file )?truncated)[^\w\n]*$/im;

/** How a file shows that its writer stopped early, if it does and did not before. Cutting on purpose leaves no sign. */
export function cutOffSign(path: string, before: string, after: string): string | undefined {
  if (endsInsideLine(before, after)) return "it ends in the middle of a line";
  const known = signsOf(path, before);
  return signsOf(path, after).find((sign) => !known.includes(sign));
}

function signsOf(path: string, text: string): string[] {
  const isMarkdown = /\.(md|mdc|markdown)$/i.test(path);
  return [
    STAND_IN.test(text) && "a note stands in for part of it",
    isMarkdown && endsInsideCodeBlock(text) && "a code block is never closed",
    isMarkdown && /^#+ /.test(lastLine(text)) && "it ends with a heading",
    path.endsWith(".json") && text !== "" && parseJson(text) === undefined && "it is not valid JSON",
  ].filter((sign) => typeof sign === "string");
}

/** Its last line is only the start of one that it had, and is no whole sentence. */
function endsInsideLine(before: string, after: string): boolean {
  const end = lastLine(after);
  const old = before.split("\n").map((line) => line.trimEnd());
  if (end === "" || old.includes(end) || (after.endsWith("\n") && /[.!?。)`]$/.test(end))) return false;
  const kept = new Set(after.split("\n").map((line) => line.trimEnd()));
  return old.some((line) => line.startsWith(end) && !kept.has(line));
}

function endsInsideCodeBlock(text: string): boolean {
  let open: string | undefined;
  for (const [, fence = "", rest = ""] of text.matchAll(/^[ \t]*(`{3,}|~{3,})(.*)$/gm)) {
    if (open === undefined) open = rest.includes("`") ? undefined : fence;
    else if (fence.startsWith(open) && rest.trim() === "") open = undefined;
  }
  return open !== undefined;
}

function lastLine(text: string): string {
  return text.trimEnd().split("\n").at(-1) ?? "";
}
