import type { Outcome } from "../../api.ts";
import { NOTHING_TESTED } from "../../checks/describe.ts";
import { standingOf } from "../../checks/standing.ts";
import { count, listSome } from "../../system/text.ts";
import type { Ticket } from "./backlog.ts";
import type { Iteration } from "./iteration.ts";

/** Runs the checks on the whole. The run is `done` only if every chosen requirement is, and they do not object. */
export async function conclude(iteration: Iteration, key: string): Promise<Outcome> {
  const { backlog, trunk, learner, publication } = iteration;
  const { rules } = trunk.branch;
  const done = backlog.having("done");
  const { results, broke } =
    done.length > 0 ? await trunk.branch.recheck(key) : { results: trunk.branch.results, broke: [] };
  const standing = standingOf(results, rules.allowFailing);
  iteration.run.report(key, { type: "checkpoint", commit: trunk.branch.checkpoint.commit, standing });
  const next = [...publication.nextCommands(), ...learner.nextCommands()];
  if (done.length < backlog.tickets.length) return { ...unfinished(iteration), next };

  const built =
    done.length > 0
      ? `${count(done.length, "requirement")} ${done.length > 1 ? "are" : "is"} done`
      : "Nothing was left to build";
  const failures = listSome(broke.length > 0 ? broke : standing.failures);
  if (broke.length > 0 || (!standing.holds && backlog.isLast())) {
    const hint = "`pawl goal` can mend that.";
    return {
      status: "stalled",
      reason: `${built}, but the checks fail on the whole: ${failures}.`,
      hint,
      isFinal: true,
      next,
    };
  }
  if (rules.checks.length === 0) return { status: "done", reason: `${built}. ${NOTHING_TESTED}`, next };
  const checks = standing.holds ? "and the checks hold on the whole" : `and what failed before still does: ${failures}`;
  return { status: "done", reason: `${built}, ${checks}.`, next };
}

function unfinished({ backlog, trunk }: Iteration): Outcome {
  // An id is often a number, which without its noun reads as a count.
  const listOf = (label: string, state: Ticket["state"]): string => {
    const ids = backlog.having(state).map(({ requirement }) => requirement.id);
    return ids.length > 0 ? ` ${label}: ${ids.length > 1 ? "requirements" : "requirement"} ${listSome(ids)}.` : "";
  };
  const stopReasons = backlog.having("set aside").flatMap(({ stopReason }) => stopReason ?? []);
  const flags = stopReasons.flatMap(({ resumeWith }) => resumeWith ?? []);
  const hint = `Built work that the checks never confirmed is in commit ${trunk.tip.checkpoint.commit.slice(0, 10)}. If they fail for another reason, use --allow-failing or another --check.`;
  return {
    status: stopReasons.length > 0 && stopReasons.every(({ status }) => status === "blocked") ? "blocked" : "stalled",
    reason: [
      backlog.describe(),
      listOf("Not confirmed by the checks", "built"),
      listOf("Waiting", "open"),
      listOf("Set aside", "set aside"),
      stopReasons.length === 1 ? ` ${stopReasons[0]?.reason}` : "",
    ].join(""),
    hint: backlog.having("built").length > 0 ? hint : undefined,
    resumeWith: flags.length > 0 ? flags : undefined,
    isFinal: stopReasons.length === 0,
  };
}
