import { unbolded } from "./markdown.ts";

/** `T012`, `US-3`, `#4` or `2.1`. */
const ID = String.raw`#?(?:[a-z]{1,8}[-_]?)?\d+(?:\.\d+)*[a-z]?\b`;
const RANGE = String.raw`\s?(?:-|–|\.\.|to|through)\s?`;
const LABEL = "(?:depends[ -]?(?:on|upon)|dependencies|depends|blocked by)";
/** Only in brackets, after a dash or at the start of a line: "the colour depends on 3 things" names no requirement. */
const DEPENDENCIES = new RegExp(
  String.raw`(?:^[ \t>*+_-]{0,40}|[(\[;,.–—-] ?)${LABEL}_?:?_? ?(?:tasks? |stor(?:y|ies) )?((?:${ID}(?:${RANGE}|,? and |,? & | ?[,;+/] ?)?){1,200})`,
  "gim",
);
const MENTION = new RegExp(`(${ID})(?:${RANGE}(${ID}))?`, "gi");
const MAX_RANGE = 200;

const PRIORITY_WORDS = new Map(
  Object.entries({ critical: 0, highest: 0, urgent: 0, high: 1, must: 1, medium: 2, normal: 2, should: 2, low: 3 }),
);

/** The ids in `(depends on T010, T012-T014)` or on a line `Depends on: US-1`, as they are written. */
export function dependenciesIn(text: string): string[] {
  const plain = unbolded(text).replace(/`|(?<=\d)_(?!\w)/g, "");
  return [...plain.matchAll(DEPENDENCIES)].flatMap(([, list = ""]) =>
    [...list.matchAll(MENTION)].flatMap(([, first = "", last]) => (last ? range(first, last) : [first])),
  );
}

/** Says the same to a reader, and names no dependency to pawl. */
export function withoutMentions(text: string): string {
  return dependenciesIn(text).length > 0 ? unbolded(text).replace(new RegExp(LABEL, "gi"), "needs") : text;
}

/** The priority in `(Priority: P1)` or on a line `Priority: high`. */
export function priorityIn(text: string): number | null {
  return priorityOf(/(?:^[ \t>*+-]{0,40}|[([])priority: ?(\w+)/im.exec(unbolded(text))?.[1] ?? "");
}

/** Of `2`, `P2` or `medium`. */
export function priorityOf(value: string): number | null {
  const word = value.trim().toLowerCase();
  return /^p?-?\d+(\.\d+)?$/.test(word) ? Number(word.replace("p", "")) : (PRIORITY_WORDS.get(word) ?? null);
}

function range(first: string, last: string): string[] {
  const [, prefix = "", from = ""] = /^(.*\D)?(\d+)$/.exec(first) ?? [];
  const length = Number(/\d+$/.exec(last)?.[0]) - Number(from) + 1;
  if (!from || !(length > 0 && length <= MAX_RANGE)) return [first, last];
  return Array.from({ length }, (_, index) => prefix + String(Number(from) + index).padStart(from.length, "0"));
}
