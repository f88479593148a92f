import { Builder, builderRole, defineLoop, type Loop, type Outcome, Ratchet, type Rules, type Run } from "../../api.ts";
import type { AppSetting } from "../../app/setting.ts";
import { APP_TASKS } from "../../app/tasks.ts";
import { testerRole } from "../../app/tester.ts";
import { blockedByUntried } from "../../app/untried.ts";
import { failsAsWhole } from "../../checks/check.ts";
import { NOTHING_TESTED } from "../../checks/describe.ts";
import { requireHoldoutProgram, warnOfConfig } from "../../judging/config-warnings.ts";
import { holdoutPaths } from "../../judging/holdout.ts";
import { judgeRole } from "../../judging/judge.ts";
import { inRounds } from "../../judging/rounds.ts";
import { listSome } from "../../system/text.ts";
import { Account } from "./account.ts";
import { Assessor } from "./assessor.ts";
import type { Lineup } from "./race/lineup.ts";
import { Race } from "./race/race.ts";
import type { GoalFields } from "./result.ts";
import { testsFirst, testWriterRole } from "./test-writer.ts";
import { Tryout } from "./tryout.ts";

export interface Goal {
  rules: Rules;
  testsFirst: boolean;
  judge: boolean;
  /** Only with `--start`. */
  startup?: AppSetting | null;
  /** Only with `--builders`. */
  builders?: Lineup;
}

/** It only brings the judge in sooner. */
const NOT_ITS_JOB =
  /pre-?existing|unrelated|not related|nothing to do with|out of scope|outside (of )?the (scope|objective)|not (my|its|part of|caused by)|already (fail|broken|red)|fail(ed|ing) before/i;

export const goalLoop: Loop<Goal> = defineLoop({
  name: "goal",
  roles: (goal) => [
    ...(goal.builders ?? [null]).map((agent) => ({ ...builderRole, agent: agent ?? undefined })),
    ...(goal.judge ? [judgeRole] : []),
    ...(goal.testsFirst ? [testWriterRole] : []),
    ...(goal.startup ? [testerRole] : []),
  ],
  tasks: APP_TASKS,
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
  const tests = goal.testsFirst ? await testsFirst(run, ratchet, isBegun) : undefined;
  if (tests && tests.status !== "done") return tests;

  const builder = new Builder(run, ratchet);
  const tryout = goal.startup ? await Tryout.open(run, ratchet, goal.startup) : undefined;
  const assessor = new Assessor(run, ratchet, goal.judge, tryout);
  const { builders = [] } = goal;
  const race = builders.length > 1 ? new Race(run, builders, { ratchet, builder, assessor }) : undefined;
  const start = isBegun ? run.origin.base : ratchet.checkpoint;

  async function assess(key: string): Promise<Outcome | undefined> {
    if (!ratchet.standing.holds || !(await assessor.isMet(key))) return undefined;
    if (assessor.untried.length > 0) return blockedByUntried(run, assessor.untried);
    return { status: "done", reason: whyDone(goal, ratchet) };
  }

  /** Whether failures from before the work may stay is the person's to say. */
  async function metButForOldFailures(key: string): Promise<Outcome | undefined> {
    const { names, areAll } = ratchet.oldFailures;
    const isToJudge = goal.judge && areAll && ratchet.checkpoint.tree !== start.tree && leavesFailures(builder.latest);
    if (!isToJudge || !(await assessor.isMet(key))) return undefined;
    const reason = `The judge found the objective met, but these failed before the work and still do: ${listSome(names)}.`;
    return { status: "blocked", reason, resumeWith: ["--allow-old-failures"] };
  }

  // The work from before a restart may be all that it takes.
  const atOnce = isBegun && !run.restart?.awaitedPerson ? await assess("checkpoint") : undefined;
  if (atOnce) return atOnce;
  const account = new Account();
  return inRounds(run, async (round) => {
    const key = `round/${round}`;
    const wasHolding = ratchet.standing.holds;
    const assignment = { objective, missing: assessor.missing, findings: tryout?.findings };
    const gaveUp = await (race ?? builder).build(round, { ...assignment, agent: builders[0] ?? undefined });
    assessor.note(builder.latest, wasHolding);
    account.note(round, builder.latest);
    return (await metButForOldFailures(key)) ?? gaveUp ?? (await assess(key)) ?? builder.stall;
  }).finally(() => {
    run.details = [account.section, run.details].filter(Boolean).join("\n\n");
  });
}

/** Whether a builder has let the failing tests be, and not given up for some other reason. */
function leavesFailures({ verdict, undone, delivery: { blocked, reply, isReused } }: Builder["latest"]): boolean {
  if (undone.length > 0 || isReused) return false;
  return (
    NOT_ITS_JOB.test(reply) || (blocked === undefined ? verdict === "unchanged" : /\b(test|fail|check)/i.test(blocked))
  );
}

function whyDone({ judge, startup }: Goal, { rules, results }: Ratchet): string {
  const red = results.filter(failsAsWhole).map(({ command }) => command);
  const verified = [
    results.length > red.length && `the ${red.length > 0 ? "other " : ""}checks hold`,
    judge && "the judge found the objective met",
    rules.holdout && "the holdout passed",
    startup && "the tester has used the app",
  ].filter((part) => typeof part === "string");
  const untested = rules.checks.length === 0 && !rules.holdout && !startup ? ` ${NOTHING_TESTED}` : "";
  const stillRed = red.length > 0 ? ` Still failing, as at the start: ${red.join(", ")}.` : "";
  return `${new Intl.ListFormat("en-GB").format(verified).replace(/^the/, "The")}.${untested}${stillRed}`;
}
