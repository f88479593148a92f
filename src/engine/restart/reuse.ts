import type { Secrets } from "../../system/redact.ts";
import type { Snapshot } from "../../workspace/history.ts";
import { transplant } from "../../workspace/merge.ts";
import { MAX_PATHS, type Work } from "../../workspace/worktree.ts";
import type { Calls } from "../calls/calls.ts";
import { emptyTrail } from "../calls/trail.ts";
import type { RestartRecord } from "../events.ts";
import type { RoundCounter } from "../round-counter.ts";
import type { Steps } from "../steps.ts";
import type { Task } from "../task.ts";

/** `build` for a run that has been restarted: a job that a builder has done before gets that work, at no cost. */
export function reusingBuilds(
  build: Calls["build"],
  restart: RestartRecord,
  base: Snapshot,
  { steps, rounds, secrets }: { steps: Steps; rounds: RoundCounter; secrets: Secrets },
): Calls["build"] {
  const unused = new Set(restart.builds);

  return async (key, role, facts, from, message) => {
    // Work on the person's files as they were would take the place of all that has been kept since.
    const at = from.commit === base.commit ? (restart.checkpoint ?? from) : from;
    const [subject] = secrets.mask(message).trim().split("\n");
    const label = steps.strands.of(key)?.label;
    const earlier = [...unused].find(
      (one) => one.role === role.name && one.label === label && one.subject === subject?.trim(),
    );
    const isRetraced = earlier !== undefined && rounds.ofLoop <= earlier.round;
    const work = earlier && (await steps.take(`${key}/reuse`, reuseTask, { at, commit: earlier.commit, message }));

    // Work that is there already stands for the rounds that made it. A later round is there to get further.
    if (earlier && work && (work.changed.length > 0 || isRetraced)) {
      if (work.changed.length > 0) unused.delete(earlier);
      return {
        reply: earlier.reply,
        work,
        blocked: undefined,
        cutShort: undefined,
        trail: emptyTrail(),
        tokens: 0,
        isReused: true,
      };
    }
    if (earlier) unused.delete(earlier);
    // One of several that had not finished is still owed its round.
    if (earlier || label === undefined) rounds.payBuilder();
    return build(key, role, facts, at, message);
  };
}

const reuseTask: Task<{ at: Snapshot; commit: string; message: string }, Work | null> = {
  name: "reuse-work",
  async run({ at, commit, message }, { workspace: { history } }) {
    const work = await transplant(history, commit, at, message);
    if (!work) return null;
    const changed = (await history.changes(at.commit, work.commit)).slice(0, MAX_PATHS).map(({ path }) => path);
    return { ...work, changed, dropped: [] };
  },
};
