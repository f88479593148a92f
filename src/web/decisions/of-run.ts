import { describeStanding } from "../../checks/describe.ts";
import type { Decision, Matter } from "../../command/aftermath.ts";
import { isMarkedDiscarded } from "../../engine/records/discarded.ts";
import { unreadNotes } from "../../engine/records/inbox.ts";
import { driverOf } from "../../engine/records/lock.ts";
import type { RunState } from "../../engine/records/state.ts";
import { type Receipt, Receipts } from "../../engine/results/receipts.ts";
import { changesOf } from "../../engine/views/live-state.ts";
import { endingOf, statusOf, unopenedOf } from "../../engine/views/result.ts";
import { builtInOf } from "../../library/loops.ts";
import { shellWord } from "../../system/shell.ts";
import { clip, listSome, oneLine } from "../../system/text.ts";
import type { ListedRun } from "../runs/cache.ts";
import type { Push } from "./push.ts";

const MAX_REASON_LENGTH = 2000;
const OPENS_PULL_REQUEST = "It began with `--pr`, so it opens a pull request by itself.";

/** What can be done with any run, whatever its loop. `hasBranch` is whether its branch is still there. */
export function matterOfRun(run: ListedRun, hasBranch: boolean, push: Push | undefined): Matter {
  const { records, state, isDriven, lastAt } = run;
  const matter = {
    kind: state.manifest.loop,
    state: statusOf(state, isDriven),
    subject: oneLine(state.manifest.objective),
    isWaiting: needsPerson(run, hasBranch),
    run: records.run,
    route: `runs/${records.run}`,
  };
  if (isDriven) return { ...matter, facts: [], decisions: [...steering(run), stopping(run)] };
  const onward = waysOn(run);
  const others = [
    ...cleaning(run, hasBranch),
    ...(state.damage ? [] : taking(run, hasBranch, onward.length > 0, push)),
  ];
  const decisions = [...others, ...onward].map((decision) => ({
    ...decision,
    words: [records.run],
    version: `${lastAt} ${decision.version}`,
  }));
  return { ...matter, facts: factsOf(run), warning: redChecksOf(state), decisions };
}

/** Work that is yet to be taken, or a run that cannot go on by itself and that the person has not dealt with. */
export function needsPerson({ records, state, isDriven }: ListedRun, hasBranch: boolean): boolean {
  const { branch, ending, damage } = state;
  if (isDriven || (!branch && isMarkedDiscarded(records))) return false;
  if (damage) return true;
  if (branch && !hasBranch) return false;
  if (changesOf(state) !== "none") return changesOf(state) === "unapplied" || lacksPullRequest(state);
  return (
    ending?.status === "blocked" || !(ending?.status === "done" || ending?.status === "stopped" || ending?.isFinal)
  );
}

/** Its branch has been made, and the pull request has not been opened. */
function lacksPullRequest(state: RunState): boolean {
  return changesOf(state) === "on a branch" && state.offer?.status !== "done" && unopenedOf(state) !== undefined;
}

function factsOf({ state }: ListedRun): Matter["facts"] {
  const { reason = "Its process ended before it did.", hint = "" } = endingOf(state, false) ?? {};
  const outcome: Matter["facts"] = [
    ["Outcome", clip(reason, MAX_REASON_LENGTH)],
    ["Advice", clip(hint, MAX_REASON_LENGTH)],
  ];
  if (state.damage) return outcome;
  const { standing, testChanges, offer } = state;
  return [
    ["Pull request", clip(offer?.url ?? offer?.reason ?? "", MAX_REASON_LENGTH)],
    ...outcome,
    ["Checks", standing?.checks.total ? describeStanding(standing) : ""],
    ["Tests changed", listSome([...testChanges])],
  ];
}

function redChecksOf({ standing, damage }: RunState): string {
  const red = damage ? [] : (standing?.commands?.filter(({ state }) => state !== "passes") ?? []);
  return red.map(({ command, state }) => `\`${command}\` ${state === "fails" ? state : `is ${state}`}`).join(", ");
}

function stopping({ records }: ListedRun): Decision {
  return {
    label: "Stop",
    question: "Stop this run?",
    effect: "The step at hand is discarded. All that was verified stays, and a resume goes on from there.",
    command: ["stop"],
    words: [records.run],
    weight: "destructive",
    version: `${driverOf(records)}`,
  };
}

function steering({ records, state, isDriven }: ListedRun): Decision[] {
  if (builtInOf(state.manifest)?.takesNotes === false) return [];
  const effect = `The next round reads it${isDriven ? "." : ", once you resume the run."}`;
  // All that were ever left, so that the same note is not taken twice.
  const version = `${unreadNotes(records, []).length}`;
  return [
    {
      label: "Steer",
      question: "Leave a note",
      effect,
      command: [],
      words: [records.run],
      weight: "minor",
      takesNote: true,
      version,
    },
  ];
}

function waysOn(run: ListedRun): Decision[] {
  const { ending, damage, manifest } = run.state;
  if (damage?.copy) {
    const effect = "pawl puts back its own copy of the journal. If the run had been cut short, it then goes on.";
    return [{ ...resuming([]), label: "Restore", question: "Restore the journal?", effect }];
  }
  if (damage) return [resuming([])];
  if (ending?.status === "done" || ending?.isFinal) return [];

  const hasNote = unreadNotes(run.records, run.steerings).length > 0;
  const flags = ending ? (ending.resumeWith ?? (hasNote ? [] : undefined)) : [];
  const isAsking = ending?.status === "blocked" || ending?.status === "stalled";
  const answer = {
    ...resuming([]),
    label: "Answer",
    question: "Answer, and go on",
    effect: "The run goes on in the background, and its next round reads your note.",
    weight: flags ? undefined : ("main" as const),
  };
  const notes = steering(run).map((steer) => (isAsking ? { ...steer, ...answer } : steer));
  return [...notes, ...(flags ? [resuming(flags)] : [])].map((way) =>
    manifest.pr && way.command.length > 0 ? { ...way, effect: `${way.effect} ${OPENS_PULL_REQUEST}` } : way,
  );
}

function resuming(flags: string[]): Decision {
  const options = flags.length > 0 ? ` with \`${flags.map(shellWord).join(" ")}\`` : "";
  return {
    label: "Resume",
    question: "Resume this run?",
    effect: `It goes on in the background${options}, and makes further calls to your agent.`,
    command: ["resume", ...flags, "--detach"],
    weight: "main",
  };
}

function taking(
  { records, state }: ListedRun,
  hasBranch: boolean,
  canGoOn: boolean,
  push: Push | undefined,
): Decision[] {
  const changes = hasBranch ? changesOf(state) : "none";
  const isDone = state.ending?.status === "done";
  const caveat = isDone
    ? ""
    : `The run was not done: it is ${statusOf(state, false)}, and this is its best checkpoint. `;
  const isOpen = changes === "unapplied" && !canGoOn;
  const receipt = state.branch ? new Receipts(records).all().at(-1) : undefined;
  const offers: (Decision | false | undefined)[] = [
    receipt && {
      label: "Undo",
      question: "Take back the last apply?",
      effect: describeUndoing(receipt.receipt),
      command: ["apply", "--undo"],
      weight: "minor",
      version: `${receipt.time}`,
    },
    changes !== "none" &&
      (changes === "unapplied" || !state.offer?.url) &&
      push && {
        label: "Open a pull request",
        question: "Open a pull request?",
        effect: `${caveat}These changes are committed on a new branch from your HEAD, which is pushed to ${push.remote}. Your files stay as they are.`,
        warning: push.warning,
        command: ["apply", "--pr"],
        weight: isOpen || lacksPullRequest(state) ? undefined : "minor",
        diff: "all",
      },
    (changes === "unapplied" || changes === "on a branch") && {
      label: isDone ? "Apply" : "Apply unfinished",
      question: isDone ? "Apply these changes?" : "Apply this unfinished work?",
      effect: `${caveat}These changes are merged into your files, uncommitted. You can undo that.`,
      command: ["apply"],
      weight: !isOpen ? "minor" : isDone ? "main" : undefined,
      diff: "all",
    },
  ];
  return offers.flatMap((offer) => offer || []);
}

function describeUndoing({ changed, commits }: Receipt): string {
  if (commits?.branch) return `The branch ${commits.branch} is deleted here. A pull request stays as it is.`;
  const files = `The run's changes to ${listSome(changed)} are taken back, and what you have edited since stays.`;
  return commits ? `Commit ${commits.tip.slice(0, 7)} is taken off your branch. ${files}` : files;
}

function cleaning(run: ListedRun, hasBranch: boolean): Decision[] {
  if (run.state.branch && !hasBranch) return [];
  if (!needsPerson(run, hasBranch)) {
    if (!hasBranch) return [];
    const effect = "The run's worktree and branch are removed. Its records stay.";
    return [{ label: "Clean up", question: "Clean up after this run?", effect, command: ["clean"], weight: "minor" }];
  }
  const effect = hasBranch
    ? "Its worktree and branch are deleted, with all work that you have not applied. Its records stay."
    : "It no longer waits for you. Its records stay, and you can still resume it.";
  const diff = run.state.damage || changesOf(run.state) === "none" ? undefined : "all";
  return [
    {
      label: "Discard",
      question: "Discard this run?",
      effect,
      command: ["clean", "--force"],
      weight: "destructive",
      diff,
    },
  ];
}
