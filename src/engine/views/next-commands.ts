import { shellWord } from "../../system/shell.ts";
import type { NextCommand } from "../events.ts";
import { hasUnappliedWork, type RunState } from "../records/state.ts";

export function nextCommands({ manifest: { run, pr }, ending, branch, offer, damage }: RunState): NextCommand[] {
  if (damage) {
    return [{ command: `pawl resume ${run}`, purpose: damage.copy ? "put the journal back" : "do the rest again" }];
  }
  const isDone = ending?.status === "done";
  const flags = ending ? ending.resumeWith : [];
  const resume = ["pawl resume", ...(flags ?? []).map(shellWord), run].join(" ");
  const goOn = {
    command: flags ? resume : `pawl steer "what to do differently" ${run} && ${resume}`,
    purpose: "go on",
  };
  const commands = [...(isDone || ending?.isFinal ? [] : [goOn]), ...(ending?.next ?? [])];
  if (!branch) return commands;
  if (offer && offer.status !== "done") {
    const again = pr && offer.status !== "blocked" ? [{ command: `pawl resume ${run}`, purpose: "try again" }] : [];
    return [...commands, ...again, { command: `pawl apply --pr ${run}`, purpose: "open it yourself, on your HEAD" }];
  }
  if (!hasUnappliedWork(branch)) return [...commands, { command: `pawl clean ${run}`, purpose: "remove the worktree" }];

  return [
    ...commands,
    { command: `pawl diff ${run}`, purpose: "see the changes" },
    { command: `pawl apply ${run}`, purpose: isDone ? "bring them into your files" : "take the unfinished work" },
  ];
}
