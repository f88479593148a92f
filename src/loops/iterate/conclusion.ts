import type { Outcome } from "../../api.ts";
import { appSentence, summaryOf } from "../../app/summary.ts";
import { blockedByUntried } from "../../app/untried.ts";
import { AppVersion } from "../../app/version.ts";
import { NOTHING_TESTED } from "../../checks/describe.ts";
import { standingOf } from "../../checks/standing.ts";
import { headingOf } from "../../ratchet/finding.ts";
import { count, listSome, oneLine } from "../../system/text.ts";
import type { Ticket } from "./backlog.ts";
import type { Iteration } from "./iteration.ts";
import { blockersOf } from "./job/grading.ts";
import type { Tally } from "./tally.ts";

/**
 * Runs the checks, the app and the repros on the whole. The run is `done` only if every chosen requirement is, and none
 * of those objects.
 */
export async function conclude(iteration: Iteration, key: string): Promise<Outcome> {
  const { run, backlog, trunk, learner, publication } = iteration;
  const { branch, tip } = trunk;
  const landed = backlog.having("done", "built");
  const { results, broke } = landed.length > 0 ? await branch.recheck(key) : { results: branch.results, broke: [] };
  const standing = standingOf(results, branch.rules.allowFailing);
  run.report(key, { type: "checkpoint", commit: branch.checkpoint.commit, standing });
  const objection = landed.length > 0 ? await tryWhole(iteration, key) : undefined;
  const next = [...publication.nextCommands(), ...learner.nextCommands()];
  const isConfirmed = branch.checkpoint.commit === tip.checkpoint.commit;
  const isSettled = ({ state, untried }: Ticket): boolean => state === "done" || (untried.length > 0 && isConfirmed);
  if (!backlog.tickets.every(isSettled)) return { ...unfinished(iteration), next };

  const built = describeLanded(landed, backlog.tally);
  const failures = listSome(broke.length > 0 ? broke : standing.failures);
  const stalled = (why: string, loop: string): Outcome => {
    const hint = `\`pawl ${loop} --from ${run.id}\` can mend that.`;
    return { status: "stalled", reason: `${built}, but ${why}.`, hint, isFinal: true, next };
  };
  if (broke.length > 0 || (!standing.holds && backlog.isLast())) {
    return stalled(`the checks fail on the whole: ${failures}`, "goal");
  }
  if (objection) return stalled(objection, "verify");
  if (backlog.untried.length > 0) return { ...blockedByUntried(run, backlog.untried), isFinal: true, next };

  const hasChecks = branch.rules.checks.length > 0;
  const checks = standing.holds ? "and the checks hold on the whole" : `and what failed before still does: ${failures}`;
  const sentences = [
    hasChecks ? `${built}, ${checks}.` : `${built}.`,
    appSentence(publication.app),
    !hasChecks && publication.app?.state !== "used" && NOTHING_TESTED,
  ];
  return { status: "done", reason: sentences.filter(Boolean).join(" "), next };
}

/** Starts the app and runs every repro again. Says what is wrong, if anything is. It takes no model. */
async function tryWhole(iteration: Iteration, key: string): Promise<string | undefined> {
  const { run, input, backlog, findings, trunk, publication } = iteration;
  const { checkpoint } = trunk.tip;
  const app = await AppVersion.open(run, `${key}/app`, input.startup, checkpoint);
  publication.addApp(summaryOf(app));
  await findings.recheck(`${key}/findings`, checkpoint.commit, app.repros);
  publication.update();
  const [fault] = app.findings;
  if (fault && backlog.isLast()) return `the whole has a fault: ${oneLine(headingOf(fault), 300)}`;
  const returned = blockersOf(findings.landed, input.bar).map((known) => oneLine(headingOf(known), 160));
  return returned.length > 0 ? `later work has brought back what was fixed: ${listSome(returned, 3)}` : undefined;
}

function describeLanded(landed: Ticket[], tally: Tally): string {
  if (landed.length === 0) return "Nothing was left to build";
  const state = landed.every(({ state }) => state === "done") ? "done" : "built";
  const met = landed.filter(({ wasAlreadyMet }) => wasAlreadyMet).length;
  const own = `${count(landed.length, "requirement")} ${landed.length > 1 ? "are" : "is"} ${state}`;
  const notes = [
    met > 0 && `${met} already met`,
    landed.length < tally.total && `${tally.done} of ${tally.total} in all`,
  ];
  return notes.some(Boolean) ? `${own} (${notes.filter(Boolean).join("; ")})` : own;
}

function unfinished({ backlog, trunk }: Iteration): Outcome {
  // An id is often a number, which without its noun reads as a count.
  const listOf = (label: string, tickets: Ticket[]): string => {
    const ids = tickets.map(({ requirement }) => requirement.id);
    return ids.length > 0 ? ` ${label}: ${ids.length > 1 ? "requirements" : "requirement"} ${listSome(ids)}.` : "";
  };
  const untried = backlog.having("built").filter((ticket) => ticket.untried.length > 0);
  const unconfirmed = backlog.having("built").filter((ticket) => !untried.includes(ticket));
  const stopReasons = backlog.having("set aside").flatMap(({ stopReason }) => stopReason ?? []);
  const flags = stopReasons.flatMap(({ resumeWith }) => resumeWith ?? []);
  const hint = `Built work that the checks never confirmed is in commit ${trunk.tip.checkpoint.commit.slice(0, 10)}. If they fail for another reason, use --allow-failing or another --check.`;
  return {
    status: stopReasons.length > 0 && stopReasons.every(({ status }) => status === "blocked") ? "blocked" : "stalled",
    reason: [
      backlog.describe(),
      listOf("Not confirmed by the checks", unconfirmed),
      listOf("Untried", untried),
      listOf("Waiting", backlog.having("open")),
      listOf("Set aside", backlog.having("set aside")),
      stopReasons.length === 1 ? ` ${stopReasons[0]?.reason}` : "",
    ].join(""),
    hint: trunk.tip.checkpoint.commit === trunk.branch.checkpoint.commit ? undefined : hint,
    resumeWith: flags.length > 0 ? flags : undefined,
    isFinal: stopReasons.length === 0,
  };
}
