import { BULLETED } from "../../../system/bullets.ts";
import { type MarkdownLine, unbolded } from "./markdown.ts";
import { dependenciesIn } from "./mentions.ts";

/** What a story's line `Depends on:` says. */
interface StatedNeeds {
  /** Ids, or the titles of other stories. */
  names: string[];
  /** Whether all of it was understood. If not, the story may need any of those before it. */
  isClear: boolean;
}

const LABEL = /^\W*depends on\W*?:[\s*_]*/i;
const NOTHING = /^(?:\W*$|\W*(?:none|nothing|n\/a|no (?:other|dependenc)\w*)\b)/i;

/** `titles` has each story's title by its lower case. Undefined if the story has no such line. */
export function statedNeeds(body: MarkdownLine[], titles: ReadonlyMap<string, string>): StatedNeeds | undefined {
  const index = body.findIndex(({ text, isLiteral }) => !isLiteral && LABEL.test(text));
  const line = body[index];
  if (!line) return undefined;
  const inline = unbolded(line.text).replace(LABEL, "").trim();
  const found = (inline ? [inline] : listUnder(line, body.slice(index + 1))).map((words) => namesIn(words, titles));
  return { names: found.flatMap((names) => names ?? []), isClear: !found.includes(undefined) };
}

function listUnder(label: MarkdownLine, rest: MarkdownLine[]): string[] {
  const lines = rest.filter(({ text }) => text);
  const indent = BULLETED.test(label.text) ? label.indent + 1 : 0;
  const end = lines.findIndex(
    (line) => line.box || line.isLiteral || line.indent < indent || !BULLETED.test(line.text),
  );
  return lines.slice(0, end < 0 ? undefined : end).map(({ text }) => unbolded(text.replace(BULLETED, "")));
}

function namesIn(words: string, titles: ReadonlyMap<string, string>): string[] | undefined {
  const titleOf = (part: string): string | undefined => titles.get(part.trim().replace(/\.$/, "").toLowerCase());
  const ids = dependenciesIn(`Depends on: ${words}`);
  // A title may have a comma or an "and" of its own.
  const parts = titleOf(words) ? [words] : words.split(/[,;](?: and )?| and /);
  const named = parts.flatMap((part) => titleOf(part) ?? []);
  if (ids.length > 0 || named.length === parts.length) return [...ids, ...named];
  return NOTHING.test(words) ? [] : undefined;
}
