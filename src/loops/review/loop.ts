import {
  Builder,
  builderRole,
  defineLoop,
  type Loop,
  type Outcome,
  Ratchet,
  type Rules,
  type Run,
  type Task,
} from "../../api.ts";
import { overruledCriticals } from "../../judging/ledger-report.ts";
import { savedFindings } from "../../judging/publication.ts";
import { inRounds } from "../../judging/rounds.ts";
import { FINDINGS_A_ROUND, isAtLeast } from "../../ratchet/finding.ts";
import { count, fenced, listSome } from "../../system/text.ts";
import { findScope, type Request, type Scope } from "../../workspace/scope.ts";
import { criticRole } from "./critics.ts";
import { Panel, type PanelOptions } from "./panel.ts";
import { chairRole, orchestratorRole } from "./rulings.ts";

export interface Review extends PanelOptions {
  request: Request;
  /** What fixes are held to. None for a review that only reports. */
  rules: Rules | null;
}

const scopeTask: Task<Request, Scope> = {
  name: "scope",
  run: (request, { workspace }) => findScope(workspace, request),
};

export const reviewLoop: Loop<Review> = defineLoop({
  name: "review",
  roles: ({ critics, isCouncil, rules }) => [
    ...critics.map(criticRole),
    isCouncil ? chairRole : orchestratorRole,
    ...(rules ? [builderRole] : []),
  ],
  run: async (run, review) => {
    const scope = await run.step("scope", scopeTask, review.request);
    const panel = new Panel(run, review, scope, await savedFindings(run));
    return review.rules
      ? reviewAndFix(run, review, panel, await Ratchet.start(run, review.rules))
      : reviewOnce(run, review, panel);
  },
});

/** Reviews and fixes in turn, until a full round leaves nothing open that is serious enough to count. */
async function reviewAndFix(run: Run, review: Review, panel: Panel, ratchet: Ratchet): Promise<Outcome> {
  const builder = new Builder(run, ratchet);
  return inRounds(run, async (round, steering) => {
    await panel.review(`round/${round}`, ratchet.checkpoint, steering?.notes ?? []);
    if (panel.blocking.length === 0) return done(review, panel, ratchet.standing.failures);

    const assignment = { ...assignmentOf(review), findings: panel.assign(FINDINGS_A_ROUND) };
    return panel.stall ?? (await builder.build(round, assignment)) ?? builder.stall;
  });
}

async function reviewOnce(run: Run, review: Review, panel: Panel): Promise<Outcome> {
  run.startRound(1);
  await panel.review("round/1", run.origin.base, []);
  if (panel.blocking.length === 0) return done(review, panel, []);
  const reason = `${count(panel.blocking.length, "finding")} at or above ${review.failOn} ${panel.blocking.length === 1 ? "is" : "are"} open.`;
  return { status: "blocked", reason, hint: "Without --no-fix, pawl has them fixed.", isFinal: true };
}

function assignmentOf({ goal, style }: Review): { objective: string; context: string } {
  const context = [
    "Change no more than they need: the critics then read all of it again. A check that already fails is not yours to fix.",
    goal && `The work is for this: ${goal}`,
    style && `It should read as this guide says:\n\n${fenced(style)}`,
  ];
  return { objective: "Fix the findings of a review.", context: context.filter(Boolean).join("\n\n") };
}

function done({ failOn }: Review, panel: Panel, failures: string[]): Outcome {
  const overruled = overruledCriticals(panel.ledger).map(({ id, state }) => `${id} (${state})`);
  const unverified = panel.ledger.filter(
    ({ state, severity }) => state === "unverified" && isAtLeast(severity, failOn),
  );
  const sentences = [
    panel.hasRead
      ? `A full round left nothing open at or above ${failOn}.`
      : "Nothing was reviewed: no changed file holds text for a critic.",
    overruled.length > 0 && `Critical, and not fixed: ${listSome(overruled)}.`,
    unverified.length > 0 &&
      `Set aside, as pawl did not find the quote or the file: ${listSome(unverified.map(({ id }) => id))}.`,
    failures.length > 0 && `The checks fail, as they did before the review: ${listSome(failures, 3)}.`,
  ];
  return { status: "done", reason: sentences.filter(Boolean).join(" ") };
}
