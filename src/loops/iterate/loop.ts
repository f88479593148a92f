import { builderRole, defineLoop, type Loop, type Outcome, Ratchet, type Role, type Run } from "../../api.ts";
import { APP_TASKS } from "../../app/tasks.ts";
import { testerRole } from "../../app/tester.ts";
import { type InTurn, Lanes } from "../../judging/lanes.ts";
import { untilDone } from "../../judging/rounds.ts";
import { settleRubric } from "../../judging/rubric-reading.ts";
import { scorerRole } from "../../judging/scorer.ts";
import type { Ticket } from "./backlog.ts";
import { conclude } from "./conclusion.ts";
import type { BuildInput, Iterate } from "./input.ts";
import { Iteration } from "./iteration.ts";
import { consult, optimizerRole } from "./learning/optimizer.ts";
import { proveStep } from "./proof/prove.ts";
import { readOnBranch, readOnly, taskReaderRole } from "./reading.ts";
import { currentWorkflow, restore } from "./restored.ts";
import type { IterateFields } from "./result.ts";
import { setUpChecks } from "./setup.ts";

export const iterateLoop: Loop<Iterate> = defineLoop({
  name: "iterate",
  roles: rolesOf,
  tasks: APP_TASKS,
  limits: { concurrency: 1 },
  hasStaggeredCalls: true,
  async run(run, input) {
    if (input.mode === "plan") return readOnly(run, input);
    if (input.mode === "build") run.fields = { requirements: [] } satisfies IterateFields;
    const origin = input.mode === "build" && input.isFinished ? undefined : input.rubricOrigin;
    const rubric = await settleRubric(run, input.bar.rubric, origin);
    if (rubric.kind === "ambiguous") return rubric.outcome;
    const settled = {
      workflow: await currentWorkflow(run, input.workflow),
      bar: { ...input.bar, rubric: rubric.value },
    };
    return input.mode === "build" ? buildAll(run, { ...input, ...settled }) : proveStep(run, { ...input, ...settled });
  },
});

/** Delivers the chosen requirements, as many at once as the file and the limits allow, then checks the whole. */
async function buildAll(run: Run, input: BuildInput): Promise<Outcome> {
  if (input.origin) run.tell("origin", input.origin.hasChanged ? "warning" : "info", input.origin.text);
  if (input.warning) run.tell("warning", "warning", input.warning);
  const ratchet = await Ratchet.start(run, input.rules, { testsToCome: input.isBare });
  const restored = await restore(run, input, ratchet.checkpoint);
  const read =
    input.planPath && !restored.plan ? await readOnBranch(run, ratchet, input.prd, input.planPath) : undefined;
  if (read?.kind === "ambiguous") return read.outcome;
  const prd = read?.value ?? restored.plan ?? input.prd;
  const iteration = await Iteration.open(run, input, ratchet, prd, restored);
  const lacksTests = ratchet.rules.checks.every(({ mayStayRed }) => mayStayRed) && !input.isUnchecked;
  const setup = lacksTests && !input.isFinished ? await setUpChecks(iteration) : undefined;
  if (setup && setup.status !== "done") return setup;

  const lanes = new Lanes<Ticket>(
    run,
    (running) => iteration.backlog.take(running),
    (ticket, inTurn) => deliver(iteration, ticket, inTurn),
  );
  return untilDone(run, "pass", async (pass) => {
    // What was set aside gets another go once the person has said something new.
    iteration.backlog.reopen("set aside");
    await lanes
      .work()
      .then(() => readTheRest(iteration, `end/${pass}`))
      .finally(() => iteration.rest())
      .catch((halt: unknown) => {
        // A limit or a stop gives its own reason, which does not say how far the run came.
        run.highlights.unshift(iteration.backlog.describe());
        throw halt;
      });
    return conclude(iteration, `end/${pass}`);
  });
}

/** Builds and scores one requirement until it lands or is set aside, then learns from how that went. */
async function deliver(iteration: Iteration, ticket: Ticket, inTurn: InTurn): Promise<void> {
  const { run, input } = iteration;
  const { job, edition } = await inTurn(() => iteration.begin(ticket));
  for (let attempt = 1; ticket.state === "building"; attempt++) {
    const terms = await inTurn(() => iteration.startRound(ticket));
    const round = await job.attempt(terms);
    await inTurn(() => iteration.settle(ticket, job, round, attempt >= input.attempts), { isLong: true });
  }
  // Work that clashed with another's is open again, and is reviewed when it has been redone.
  if (ticket.state === "open" || !input.optimizes) return;
  const consultation = await inTurn(() => iteration.count(ticket, job, edition));
  const advice = consultation && (await consult(run, consultation));
  if (advice) await inTurn(() => iteration.learn(advice));
}

/** Requirements that went smoothly are the ones that show a step to be unused. */
async function readTheRest(iteration: Iteration, key: string): Promise<void> {
  const consultation = iteration.learner.takeUnread(key);
  if (consultation) await iteration.learn(await consult(iteration.run, consultation));
}

function rolesOf(input: Iterate): Role<never>[] {
  if (input.mode === "plan") return [taskReaderRole];
  const needsReader = input.rubricOrigin?.unread || (input.mode === "build" && input.planPath);
  const readers = needsReader ? [taskReaderRole] : [];
  if (input.mode === "prove") return [builderRole, scorerRole, ...readers];
  if (input.isFinished) return [];
  return [
    builderRole,
    scorerRole,
    ...(input.startup ? [testerRole] : []),
    ...(input.optimizes ? [optimizerRole] : []),
    ...readers,
  ];
}
