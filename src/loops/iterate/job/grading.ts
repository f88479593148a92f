import type { Ratchet, Run, Snapshot, Task } from "../../../api.ts";
import { standingOf } from "../../../checks/standing.ts";
import type { Criterion } from "../../../judging/rubric.ts";
import { type Scoring, score, vetoesOf } from "../../../judging/scorer.ts";
import { headingOf, worstFirst } from "../../../ratchet/finding.ts";
import { fillTemplate } from "../../../system/template.ts";
import { listSome, oneLine } from "../../../system/text.ts";
import { type BoundedDiff, boundedDiff } from "../../../workspace/diff.ts";
import type { Bar } from "../input.ts";
import type { Brief } from "./brief.ts";
import subject from "./grading.md";
import { asSentence } from "./round.ts";

const MAX_DIFF_LENGTH = 48_000;
const MAX_LISTED = 20;
/** Each acceptance criterion has a veto as it is. More weight would only water down what the target asks of the rubric. */
const ACCEPTANCE_SHARE = 0.2;

/** Has the change from `start` to the draft's checkpoint scored, and not the unfinished whole. */
export async function scoreChange(
  run: Run,
  key: string,
  { brief, bar, label }: { brief: Brief; bar: Bar; label: string | undefined },
  start: Snapshot,
  draft: Ratchet,
): Promise<Scoring> {
  const { checkpoint } = draft;
  const diff = await run.read(`${key}/diff`, diffTask, {
    from: start.commit,
    to: checkpoint.commit,
    maxLength: MAX_DIFF_LENGTH,
  });
  const scoring = await score(run, `${key}/score`, checkpoint, {
    description: descriptionOf(brief),
    rubric: criteriaOf(brief, bar),
    observed: observedOf(draft),
    subject: fillTemplate(subject, { diff }),
  });
  run.report(key, { type: "scored", label, commit: checkpoint.commit, score: scoring.score });
  return scoring;
}

/** The acceptance criteria, then the rubric. */
export function criteriaOf({ criteria }: Brief, { rubric }: Bar): Criterion[] {
  const total = rubric.reduce((sum, { weight }) => sum + weight, 0);
  const weight = (total * ACCEPTANCE_SHARE) / (1 - ACCEPTANCE_SHARE) / criteria.length;
  let prefix = "acceptance-";
  while (rubric.some(({ id }) => id.startsWith(prefix))) prefix = `own-${prefix}`;
  return [...criteria.map((text, index) => ({ id: `${prefix}${index + 1}`, text, weight, required: true })), ...rubric];
}

/** Why a scoring does not clear the bar, a line each. */
export function missesOf(brief: Brief, bar: Bar, scoring: Scoring): string[] {
  const criteria = criteriaOf(brief, bar);
  if (scoring.score >= bar.target && vetoesOf(criteria, scoring).length === 0) return [];
  const [unmet, ...more] = criteria.filter(({ required }, index) => required && scoring.answers[index]?.met !== "yes");
  const others = more.length > 0 ? `, nor ${more.length > 1 ? "are" : "is"} ${more.length} more` : "";
  const [worst] = worstFirst(scoring.findings.filter(({ isVerified }) => isVerified));
  return [
    scoring.score < bar.target && `It scored ${scoring.score}, and the target is ${bar.target}.`,
    unmet && `The required criterion "${oneLine(unmet.text, 80)}" is not met${others}.`,
    worst && asSentence(`The worst finding is ${oneLine(headingOf(worst), 160)}`),
  ].filter((miss) => typeof miss === "string");
}

export const diffTask: Task<{ from: string; to: string; paths?: string[]; maxLength: number }, BoundedDiff> = {
  name: "diff",
  async run({ from, to, paths, maxLength }, { workspace: { history } }) {
    const changes = (await history.changes(from, to)).filter(({ path }) => paths?.includes(path) ?? true);
    return boundedDiff(history, { from, to }, changes, maxLength);
  },
};

/** The background may hold rules for every requirement. */
function descriptionOf({ id, title, description, background, file }: Brief): string {
  const source = `Background${file ? `, from ${file}` : ""}. Its rules apply, but only the requirement above is to be built:`;
  return [`${id}: ${title}`, description, background && `${source}\n\n${background}`].filter(Boolean).join("\n\n");
}

function observedOf({ results, rules, unprotected }: Ratchet): string[] {
  const checks = results.map((result) => {
    const { holds, tests, failures } = standingOf([result], rules.allowFailing);
    const ofTests = tests ? ` (${tests.passed} of ${tests.total} tests pass)` : "";
    if (holds) return `\`${result.command}\` holds on the changed files${ofTests}.`;
    return `\`${result.command}\` fails${ofTests}, as it did before this change. That counts against the requirement only if the failure is its own: ${listed(failures)}`;
  });
  if (unprotected.size === 0) return checks;
  const allowed = `The person let the builder change these existing tests, as far as it had to: ${listed([...unprotected])}`;
  return [...checks, allowed];
}

function listed(names: readonly string[]): string {
  const lines = names.map((name) => oneLine(name));
  return listSome(lines, MAX_LISTED);
}
