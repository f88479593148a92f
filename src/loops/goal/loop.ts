import { Builder, builderRole, defineLoop, type Loop, type Outcome, Ratchet, type Rules, type Run } from "../../api.ts";
import { NOTHING_TESTED } from "../../checks/describe.ts";
import { inRounds } from "../../judging/rounds.ts";
import { oneLine } from "../../system/text.ts";
import { requireHoldoutProgram, warnOfConfig } from "./config-warnings.ts";
import { holdoutPaths } from "./holdout.ts";
import { judge, judgeRole } from "./judge.ts";
import type { GoalFields } from "./result.ts";
import { testWriterRole, writeTests } from "./test-writer.ts";

export interface Goal {
  rules: Rules;
  testsFirst: boolean;
  judge: boolean;
}

const HOLDOUT_FAILED =
  "A holdout check, which is hidden from you, failed. Look for cases of the objective that the work does not cover.";
const MAX_HIGHLIGHTS = 5;

export const goalLoop: Loop<Goal> = defineLoop({
  name: "goal",
  roles: (goal) => [builderRole, ...(goal.judge ? [judgeRole] : []), ...(goal.testsFirst ? [testWriterRole] : [])],
  holdoutPaths: ({ rules }, project) => holdoutPaths(rules, project),
  run: pursue,
});

/** Builds until the checks hold, the judge finds the objective met and the holdout passes. */
async function pursue(run: Run, goal: Goal): Promise<Outcome> {
  const { objective } = run;
  run.fields = { tested: goal.rules.checks.length > 0 || goal.rules.holdout !== null } satisfies GoalFields;
  await requireHoldoutProgram(run, goal.rules);
  const ratchet = await Ratchet.start(run, goal.rules, { testsToCome: goal.testsFirst });
  await warnOfConfig(run, ratchet, { testsToCome: goal.testsFirst });
  const isBegun = ratchet.checkpoint.tree !== run.origin.base.tree;
  const tests = goal.testsFirst && !isBegun ? await writeTests(run, ratchet) : undefined;
  if (tests && tests.status !== "done") return tests;

  const builder = new Builder(run, ratchet);
  // The same files are never judged twice: asking until the answer changes is not verifying.
  const missingByTree = new Map<string, string[]>();
  let missing: string[] = [];

  async function assess(key: string): Promise<Outcome | undefined> {
    if (!ratchet.standing.holds) return undefined;
    missing = missingByTree.get(ratchet.checkpoint.tree) ?? (await findMissing(run, key, goal, ratchet));
    missingByTree.set(ratchet.checkpoint.tree, missing);
    run.highlights = missing.slice(0, MAX_HIGHLIGHTS).map(highlightOf);
    return missing.length === 0 ? { status: "done", reason: whyDone(goal) } : undefined;
  }

  // The work from before a restart may be all that it takes.
  const atOnce = isBegun && !run.restart?.awaitedPerson ? await assess("checkpoint") : undefined;
  if (atOnce) return atOnce;
  return inRounds(
    run,
    async (round) =>
      (await builder.build(round, { objective, missing })) ?? (await assess(`round/${round}`)) ?? builder.stall,
  );
}

/** What stands between a checkpoint whose checks hold and the objective. */
async function findMissing(run: Run, key: string, goal: Goal, ratchet: Ratchet): Promise<string[]> {
  if (goal.judge) {
    const missing = await judge(run, key, ratchet);
    if (missing.length > 0) return missing;
  } else if (ratchet.checkpoint.tree === run.origin.base.tree) {
    return ["Nothing has been built. That the checks hold on the files as they were does not meet the objective."];
  }
  const { holdout } = goal.rules;
  if (!holdout || (await ratchet.passesUnseen(`${key}/holdout`, holdout))) return [];
  run.tell(`${key}/holdout`, "warning", "The holdout failed.");
  return [HOLDOUT_FAILED];
}

/** Without it, a run could end with all its checks holding and no word of why it is not done. */
function highlightOf(missing: string): string {
  return missing === HOLDOUT_FAILED
    ? "The holdout failed when it last ran."
    : `Last found missing: ${oneLine(missing, 300)}`;
}

function whyDone({ rules, judge }: Goal): string {
  const verified = [
    rules.checks.length > 0 && "the checks hold",
    judge && "the judge found the objective met",
    rules.holdout && "the holdout passed",
  ].filter((part) => typeof part === "string");
  const untested = rules.checks.length === 0 && !rules.holdout ? ` ${NOTHING_TESTED}` : "";
  return `${new Intl.ListFormat("en-GB").format(verified).replace(/^the/, "The")}.${untested}`;
}
