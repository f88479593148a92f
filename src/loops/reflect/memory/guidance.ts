import { globalPlace, isGlobal, type Place } from "./place.ts";
import { type RuleTexts, readRuleFiles } from "./rule-files.ts";
import { parseRuleFile, rulesIn } from "./rule-list.ts";
import { withoutCommentMarks, withoutHomePaths } from "./wording.ts";

/** The most characters of memory that an agent is given. It pays for them in every session. */
const GUIDANCE_BUDGET = 4000;

/** A rule's bullet and mark. */
const RULE_OVERHEAD = 24;

/** A rule, or a piece of the person's own prose, as an agent reads it. */
export interface Guidance {
  text: string;
  /** A rule's text as its file has it. */
  rule?: string;
}

type GuidanceSource = (room: number) => Guidance[];

/** What the project and the user have learned, as text for a prompt; empty if nothing. */
export function readLessons(projectHome: string): string {
  const project = { home: projectHome };
  const [own, users] = [readRuleFiles(project), readRuleFiles(globalPlace())];
  const guidance = shareBudget(
    (room) => (isGlobal(project) ? [] : guidanceOf(own, project, room)),
    (room) => guidanceOf(users, globalPlace(), room),
  );
  return guidance.map(({ text, rule }) => (rule === undefined ? text : `- ${text}`)).join("\n");
}

/** What fits the budget: lessons.md from its top, then the corrections, newest first. */
export function guidanceOf(files: RuleTexts, place: Place, budget = GUIDANCE_BUDGET): Guidance[] {
  const lessons = parseRuleFile(files.lesson)
    .filter(({ kind }) => kind === "rule" || kind === "prose")
    .filter(({ text }, index) => !(index === 0 && /^#+\s*lessons\b/i.test(text)));
  const [main = [], others = []] = [lessons, rulesIn(files.correction).toReversed()].map((entries) =>
    entries.map(({ kind, text }) => ({
      text: withoutCommentMarks(withoutHomePaths(text, place)),
      ...(kind === "rule" && { rule: text }),
    })),
  );
  return shareBudget(
    (room) => fit(main, room),
    (room) => fit(others, room),
    budget,
  );
}

/** `main` comes first, but cannot crowd `others` out of a third of the budget. Each gives what fits in some room. */
function shareBudget(main: GuidanceSource, others: GuidanceSource, budget = GUIDANCE_BUDGET): Guidance[] {
  const kept = main(budget - sizeOf(others(budget / 3)));
  const rules = new Set(kept.map(({ rule }) => rule));
  return [...kept, ...others(budget - sizeOf(kept)).filter(({ rule }) => rule === undefined || !rules.has(rule))];
}

/** Prose may be cut short. A rule is given whole or not at all, as its end may be its exception. */
function fit(advice: readonly Guidance[], budget: number): Guidance[] {
  const kept: Guidance[] = [];
  let left = Math.floor(budget);
  for (const piece of advice) {
    const isCut = piece.rule === undefined && piece.text.length >= left && left > RULE_OVERHEAD;
    const fitted = isCut ? { text: `${piece.text.slice(0, left - 2)}…` } : piece;
    if (sizeOf([fitted]) > left) continue;
    kept.push(fitted);
    left -= sizeOf([fitted]);
  }
  return kept;
}

function sizeOf(advice: readonly Guidance[]): number {
  return advice.reduce((size, { text, rule }) => size + text.length + (rule === undefined ? 1 : RULE_OVERHEAD), 0);
}
