import { excerpt } from "../evidence.ts";

/** A check failed for want of something around it, not because of the code that it checks. */
export const SURROUNDINGS =
  /command not found|: not found$|not recognized as|Missing script|Cannot find (?:module|package) ['"][^./]|No module named|\b(?:ECONNREFUSED|EADDRINUSE|EACCES|ENOSPC|ENOTFOUND)\b|[Cc]onnection refused|[Pp]ermission denied|out of memory|\b[A-Z_]{4,}\b (?:is not set|must be set|is required)/m;

/** What a linter or a compiler objects to: `a.go:3:7: …`, `a.ts(3,7): …`, ESLint's `3:7  error  …`, Ruff's `F401 …`. */
const DIAGNOSTIC =
  /^\s*(?:\[\S+\] +)?(?:\S+\.\w+(?::\d+:\d+:?|:\d+:|\(\d+,\d+\):) +\S|\d+:\d+ +error +\S|[A-Z]{1,4}\d{3,4} \S)/;

/** From the most telling kind of line to the least. */
const TELLING = [
  SURROUNDINGS,
  /^\s*(?:E +)?(?:[\w.]*(?:Error|Exception)\b.*: |(?:fatal|error|panic)(?:\[\w+\])?: )|\berror(?: TS\d+)?: /i,
  /\b(?:no such|not found|cannot|can't|could not|unable to|denied|refused|invalid|illegal|unknown|unrecognized|undefined|timed out)\b/i,
  /^\S+\.\w+:\d+:\d+: (?!warning|note)/,
  /\b(?:error|err|fail(?:ed|ure|s)?|fatal)\b|[✗✖]/i,
];
/** Lines that only frame a message. */
const FRAME =
  /^\s*(?:[>$] |at |File "|Traceback |hint:|warning:|throw |raise |Script error:$|npm (?:warn|WARN|(?:ERR!|error) (?:code|errno|syscall|path|A complete log)))|^[^\p{L}]*$/u;

const VARYING: [RegExp, string][] = [
  // Shells word the same complaint in their own ways.
  [/^(?:\S*\/)?(?:(?:ba|z|da)?sh|\(eval\)):(?: line)? ?(?:\d+:)? */, ""],
  [/^command not found: (\S+)$|^(\S+): not found$/, "$1$2: command not found"],
  [/\b[a-z]+:\/\/\S+/g, "<url>"],
  [/\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?:\d+ )?(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec) \d+/g, "0"],
  [/(?<!\w)(['"`])[^'"`]*[/\\][^'"`]*\1/g, "<path>"],
  [
    /(?<![^\s'"`(=[,])(?:[^\s'"`(=[,/\\]*[/\\][^\s'"`),\]]*|[\w.*-]*\.[a-z][a-z\d]{0,4}\b(?!\.\w)[:\d]*)(?<![:.])/g,
    "<path>",
  ],
  [/(['"`])<path>\1/g, "<path>"],
  // Here even a bare name is a path.
  [
    /[^\s:]+(?<!ENOENT|rror)(?=: (?:No such file|Is a directory|Not a directory))|(?<=(?:not exist|or directory|ile not found): )\S+/g,
    "<path>",
  ],
];
const WORD = /[\w+-]+/g;
const ID = /\d|^[a-f]{7,}$|.{32}/;
const ERROR_CODE = /^[A-Z]{1,4}\d{3,5}$/;
/** A time, an address or a duration is one value, however many numbers it has. */
const NUMBERS = /<n>(?:[ :.,]{1,2}<n>)*(?: (?:ms|[kKMG]i?B|(?:milli)?seconds?|minutes?)\b)?/g;

/** The line of a command's output that says why it failed. */
export function tellingLine(output: string): string {
  const lines = output.split("\n").filter((line) => !FRAME.test(line));
  for (const pattern of TELLING) {
    const found = lines.find((line) => pattern.test(line));
    if (found) return found.trim();
  }
  return lines[0]?.trim() ?? "";
}

export function diagnostics(output: string): string[] {
  return output.split("\n").flatMap((line) => (DIAGNOSTIC.test(line) ? line.trim() : []));
}

/** A tool's own message comes first, and what follows it is detail. */
export function firstLine(output: string): string {
  return (output.split("\n").find((line) => !FRAME.test(line)) ?? "").trim();
}

/** A message's first sentence, without paths, ids, numbers and times. `program` stays, though it be `python3`. */
export function generalise(message: string, program = ""): string {
  const [sentence = ""] = excerpt(message, 400).split(/(?<=[\p{L}\d'"`)])\.(?: (?=\p{Lu})|$)/u);
  const general = VARYING.reduce((text, [pattern, placeholder]) => text.replace(pattern, placeholder), sentence)
    .replace(WORD, (word) => (ID.test(word) && word !== program && !ERROR_CODE.test(word) ? "<n>" : word))
    .replace(NUMBERS, "<n>");
  return excerpt(general, 160);
}
