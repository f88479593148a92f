import { BULLET_OR_SMALL_NUMBER, RULER } from "../../../system/bullets.ts";
import { idOf } from "./wording.ts";

/** A part of a Markdown file of rules, on the lines from `start` up to `end`. */
export interface RuleFileEntry {
  /** A list item is a rule. pawl writes the evidence below one. Comments and front matter are hidden. */
  kind: "rule" | "evidence" | "prose" | "hidden";
  text: string;
  /** The id in a rule's mark. */
  mark?: string | undefined;
  start: number;
  end: number;
}

export interface WrittenRule {
  id: string;
  text: string;
  /** One line each. */
  evidence: string[];
}

const LIST_ITEM = new RegExp(String.raw`^\s*${BULLET_OR_SMALL_NUMBER}\s*(?=\S)`);
const MARK = /<!--\s*id:\s*([\w-]+)\s*-->/;
const EVIDENCE = /^\s*> Evidence: /;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;

export function parseRuleFile(text: string): RuleFileEntry[] {
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  const entries: RuleFileEntry[] = [];
  const lastCommentEnd = lines.findLastIndex(endsComment);
  for (let start = 0; start < lines.length; start = Math.max(start + 1, entries.at(-1)?.end ?? 0)) {
    if (lines[start]?.trim()) entries.push(entryAt(lines, start, lastCommentEnd));
  }
  return entries;
}

export function rulesIn(text: string): RuleFileEntry[] {
  return parseRuleFile(text).filter(({ kind }) => kind === "rule");
}

export function ruleLine(id: string, text: string): string {
  return `- ${text} <!-- id:${id} -->`;
}

/** The file with exactly these rules. Every line that need not change keeps its bytes. */
export function updateRuleFile(file: Buffer, rules: readonly WrittenRule[]): Buffer {
  // Latin-1 gives each byte a character of its own, so what is not UTF-8 comes through as well.
  const [, bom = "", content = ""] = /^(\xEF\xBB\xBF)?(.*)$/s.exec(file.toString("latin1")) ?? [];
  const lines: string[] = content.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const lineEnd = /\r\n?|\n/.exec(content)?.[0] ?? "\n";
  const encode = (line: string): string => Buffer.from(line + lineEnd).toString("latin1");
  const evidenceOf = (rule: WrittenRule): string[] => rule.evidence.map((line) => encode(`  > Evidence: ${line}`));
  const written = (rule: WrittenRule): string[] => [encode(ruleLine(rule.id, rule.text)), ...evidenceOf(rule)];

  const entries = parseRuleFile(file.toString());
  const texts = new Set(entries.filter(({ kind }) => kind === "rule").map(({ text }) => text));
  const byText = new Map(rules.toReversed().map((rule) => [rule.text, rule]));
  const rewordedById = new Map(rules.filter(({ text }) => !texts.has(text)).map((rule) => [rule.id, rule]));
  const unplaced = new Set(rules);
  for (const { kind, text, mark, start, end } of entries.toReversed()) {
    if (kind !== "rule" && kind !== "evidence") continue;
    const same = kind === "rule" ? byText.get(text) : undefined;
    if (same) lines.splice(end, 0, ...(unplaced.delete(same) ? evidenceOf(same) : []));
    else {
      const reworded = rewordedById.get(mark ?? idOf(text));
      lines.splice(start, end - start, ...(reworded && unplaced.delete(reworded) ? written(reworded) : []));
    }
  }
  const all = [...lines, ...[...unplaced].flatMap(written)];
  const ended = all.map((line, index) => (index === all.length - 1 || /[\r\n]$/.test(line) ? line : line + lineEnd));
  return Buffer.from(bom + ended.join(""), "latin1");
}

function entryAt(lines: readonly string[], start: number, lastCommentEnd: number): RuleFileEntry {
  const line = lines[start] ?? "";
  const upTo = (kind: RuleFileEntry["kind"], last: number): RuleFileEntry => {
    const text = lines.slice(start, last + 1).join("\n");
    return { kind, text: text.trimEnd(), start, end: last + 1 };
  };
  // What is never closed is one line, or it would swallow the rules that are added below it.
  const closedAt = (from: number, closes: (line: string) => boolean): number => {
    for (let index = from; index < lines.length; index++) if (closes(lines[index] ?? "")) return index;
    return start;
  };
  const fence = FENCE.exec(line)?.[1];
  const endsFence = (other: string): boolean => other.trim().startsWith(fence ?? "");
  const isFrontMatter = start === 0 && line === "---" && /^\w+:/.test(lines[1] ?? "");

  if (fence) return upTo("prose", closedAt(start + 1, endsFence));
  if (isFrontMatter) return upTo("hidden", closedAt(start + 1, endsFrontMatter));
  if (line.trimStart().startsWith("<!--"))
    return upTo("hidden", start > lastCommentEnd ? start : closedAt(start, endsComment));
  if (EVIDENCE.test(line)) return upTo("evidence", start);
  return startsItem(line) || MARK.test(line) ? ruleAt(lines, start) : upTo("prose", start);
}

function endsFrontMatter(line: string): boolean {
  return line === "---";
}

/** A rule's mark does not end the comment that a person has put around the rule. */
function endsComment(line: string): boolean {
  return line.replace(MARK, "").includes("-->");
}

function ruleAt(lines: readonly string[], start: number): RuleFileEntry {
  const first = lines[start] ?? "";
  let whole = first.replace(LIST_ITEM, "");
  let end = start + 1;
  for (; continues(first, lines[end] ?? ""); end++) whole += ` ${lines[end]}`;
  const text = whole
    .replace(/<!--.*?(-->|$)/gs, (comment, end) => (end ? " " : comment))
    .replace(/\s+/g, " ")
    .trim();
  return { kind: text ? "rule" : "hidden", text, mark: MARK.exec(whole)?.[1], start, end };
}

/** A wrapped line and a nested item belong to the rule above them. */
function continues(first: string, line: string): boolean {
  if (line.trim() === "" || EVIDENCE.test(line) || FENCE.test(line)) return false;
  if (MARK.test(line)) return !startsItem(line) && !MARK.test(first);
  return line.search(/\S/) > first.search(/\S/);
}

function startsItem(line: string): boolean {
  return LIST_ITEM.test(line) && !RULER.test(line);
}
