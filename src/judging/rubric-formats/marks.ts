import { groupBy } from "../../system/group-by.ts";
import type { Doubt, Draft } from "./draft.ts";

/** Signs of a marking scheme that the documented notes do not cover. They decide nothing but who reads the file. */
const SIGNS: [RegExp, string][] = [
  [
    /^\d[\d\s.,/%+–-]{0,12}(?:\p{L}+\s?)?(?:[:=(—]|\s[-–]\s)|[([]\d+\s?[-–/]\s?\d+[)\]]|\s\/\s?\d+$/u,
    "a grade or a scale",
  ],
  [/\d\s?p(?:oin)?ts?\b|[([:]\s?[-−–+]\d|\s[-−+]\d+%?$|^[-−–+]\d/i, "points that are no plain weight"],
  [/^\[[^\]]*\]\([^)]*\)(?:$|:|\s[-–—]\s)|^<?https?:\S+$/, "a link"],
  [/^total(?: \p{L}+)?:?$/iu, "a total"],
  [/^>[\s>]*(?:[-+|]|\d+\.)\s|<(?:li|tr)[\s>]/i, "a list or table in a quote or in HTML"],
  [
    /(?:^\P{L}*|[([]|[-–—,]\s)(?:optional|mandatory|must.haves?)(?: \p{L}+)?\s?(?:$|[^\p{L}\s])|bonus|extra credit|penalt|deduct/iu,
    "a note on how it counts",
  ],
];
/** As in `(20 Punkte)`. */
const UNIT =
  /(?:[([:—]|\s[-–])\s?(?:\p{L}+[.:]?\s)?\d+(?:[.,]\d+)?\s?(\p{L}+)\.?(?:[)\]]|$)|[([](\p{L}+):?\s\d+%?[)\]]/u;
const CLOSING_NUMBER = /(?:[:.=—–-]\s+\d+|\d(?:%|\p{L}+)|[([]\d+(?: \p{L}+)?)[)\]]?$/u;
const LABEL = /^([^:(—]{1,30}?)\s?(?:[:(—]|\s[-–]\s)/;

/** A word or three in brackets at either end, where `(required)` would stand. */
const NOTE = /^[([]\p{L}+(?:[ -]\p{L}+){0,2}[)\]](?!\()|(?<![\w\]])[([]\p{L}+(?:[ -]\p{L}+){0,2}[)\]]\.?$/u;
/** Where `Required:` would stand. */
const TAG = /^\p{L}+(?:[ -]\p{L}+){0,2}:\s?[^\s*+-]/u;

/** Words that stand where a setting does may be one, in any language. A tag on every criterion is just its name. */
export function doubtsOfNotes(drafts: readonly Draft[]): Doubt[] {
  const tagged = drafts.filter(({ text }) => TAG.test(plainOf(text)));
  const areNames = drafts.every(({ text }) => plainOf(text).includes(":"));
  return drafts
    .filter((draft) => NOTE.test(plainOf(draft.text)) || (!areNames && tagged.includes(draft)))
    .map(({ line }) => ({ line, what: "a note that may say how it counts" }));
}

/** `lines` are without their bullets, and without the notes that have been understood. */
export function doubtsOfMarks(lines: readonly { line: number; text: string }[]): Doubt[] {
  const plain = lines.map(({ line, text }) => ({ line, text: plainOf(text) }));
  const repeated = (pattern: RegExp): number[] => {
    const keyed = plain.map(({ line, text }) => ({ line, key: pattern.exec(text)?.slice(1).join("").toLowerCase() }));
    const groups = groupBy(keyed, ({ key }) => key);
    return [...groups].flatMap(([key, [first, second]]) => (key && first && second ? first.line : []));
  };
  // One label may well recur, as "Example:" does. Grades come in sets.
  const labels = repeated(LABEL);
  return [
    ...plain.flatMap(({ line, text }) => {
      const [, what] = SIGNS.find(([sign]) => sign.test(text)) ?? [];
      return what ? { line, what } : [];
    }),
    ...repeated(UNIT).map((line) => ({ line, what: "numbers that may be weights" })),
    ...(labels.length > 1 ? labels : []).map((line) => ({ line, what: "a label that recurs as a grade does" })),
  ];
}

/** Numbers in the text of criteria that have no weight, where the others have one or all of them end alike. */
export function doubtsOfNumbers(listed: readonly Draft[], pointed: readonly Draft[]): Doubt[] {
  const unweighted = listed.filter(({ weight }) => weight === undefined);
  const isOddOneOut = pointed.length > 0 && pointed.length === listed.length - 1;
  const areAlike =
    unweighted.length > 1 && unweighted.every(({ text }) => CLOSING_NUMBER.test(text.slice(-40).normalize("NFKC")));
  const [first] = unweighted.filter(({ text }) => areAlike || (isOddOneOut && /\s\d+\.?$/.test(text)));
  return first ? [{ line: first.line, what: "numbers that may be weights" }] : [];
}

/** Without code and emphasis. */
function plainOf(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/`[^`]*`|[*_]/g, "")
    .trim();
}
