import { type Draft, type Refuse, truthOf, weightOf } from "./rubric-draft.ts";

/** Word processors bring bullets that Markdown has none of, which is why no Markdown parser reads these. */
const ITEM = /^(\s*)(?:(?:[-*+–—]|\d{1,3}[.)])(?:\s+|$)|[•◦▪‣·●]\s*)(?:\[[ xX]\]\s*)?(.*)$/;
const RULE = /^\s*([-*_])(?:\s*\1){2,}\s*$/;
const FRONT_MATTER = /^---\n[\w-]+:[\s\S]*?\n---$/m;
const UNREAD = /<!--[\s\S]*?(?:-->|$(?![\s\S]))|^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))/gm;
const NOTE = /[([]([^()[\]]{1,80})[)\]]/g;

/** Each item of a list is a criterion, and whatever is indented below it is part of its text. */
export function markdownDrafts(source: string, refuse: Refuse): Draft[] {
  const blank = (text: string): string => text.replace(/[^\n]/g, "");
  const lines = source
    .replace(FRONT_MATTER, (matter, offset: number) => (offset === 0 ? blank(matter) : matter))
    .replace(UNREAD, blank)
    .replaceAll("\t", "    ")
    .split("\n");

  const items: { line: number; text: string }[] = [];
  let open: { indent: number; item: { text: string } } | undefined;
  for (const [index, line] of lines.entries()) {
    if (line.trim() === "") continue;
    const indent = line.length - line.trimStart().length;
    const text = RULE.test(line) ? undefined : ITEM.exec(line)?.[2];
    const isWrapped =
      text === undefined && lines[index - 1]?.trim() !== "" && !/^#|:\W*$/.test(line) && !RULE.test(line);
    if (open && (indent >= open.indent + 2 || isWrapped)) open.item.text += ` ${line.trim()}`;
    else if (text === undefined) open = undefined;
    else {
      const item = { line: index + 1, text };
      items.push(item);
      open = { indent, item };
    }
  }
  return items.map(({ line, text }) => draftOf(line, text, refuse));
}

/** Takes notes such as `(weight 3, required)`, `[required]` and `(30%)` out of the text. */
function draftOf(line: number, typed: string, refuse: Refuse): Draft {
  const draft: Draft = { line, text: "" };
  const rest = typed.replace(NOTE, (whole, note: string) => {
    const settings = note.split(/;|,(?!\d)/).map(settingOf);
    if (settings.includes(undefined)) return whole;
    for (const setting of settings) {
      const differs = (key: keyof Draft): boolean =>
        setting?.[key] !== undefined && key in draft && draft[key] !== setting[key];
      if (differs("weight")) refuse(line, "this criterion has two weights.");
      if (differs("required")) refuse(line, "this criterion is both required and optional.");
      if (Number.isNaN(setting?.weight)) refuse(line, `"${note}" gives no number for the weight.`);
      Object.assign(draft, setting);
    }
    return "";
  });
  const text = rest.replace(/\s+/g, " ").replace(/ ([.:])(?= |$)/g, "$1");
  return { ...draft, text: text.trim() };
}

function settingOf(typed: string): Partial<Draft> | undefined {
  const note = typed.replace(/[*`]/g, "").trim();
  const [, key = "", value = ""] = /^(\w+)\s*[:= ]\s*(\S.*)$/.exec(note) ?? [];
  if (/^(required|mandatory|optional)$/i.test(note)) return { required: !/^o/i.test(note) };
  if (/^required$/i.test(key) && truthOf(value) !== undefined) return { required: truthOf(value) };
  if (/^weight$/i.test(key)) return { weight: weightOf(value) };
  if (/^id$/i.test(key) && /^id\s*[:=]\s*\S+$/i.test(note)) return { id: value };
  // A bare number may as well be a year or an HTTP status.
  return /\d\s*(%|p(oin)?ts?)$/i.test(note) && weightOf(note) >= 0 ? { weight: weightOf(note) } : undefined;
}
