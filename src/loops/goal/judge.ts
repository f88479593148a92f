import { z } from "zod";
import type { Ratchet, Role, Run, Task } from "../../api.ts";
import { type BoundedDiff, boundedDiff } from "../../workspace/diff.ts";
import prompt from "./judge.md";

interface Diffs {
  work: BoundedDiff;
  /** Of the protected files that the person allowed to change. */
  unprotected: BoundedDiff;
}

export const judgeRole: Role<Diffs & { objective: string; checks: string[] }> = {
  name: "judge",
  access: "read",
  small: true,
  prompt,
};

const verdict = z.object({ done: z.boolean(), missing: z.array(z.string()).default([]) });

const MAX_WORK_LENGTH = 48_000;
const MAX_UNPROTECTED_LENGTH = 16_000;

const diffsTask: Task<{ from: string; to: string; unprotected: string[] }, Diffs> = {
  name: "diffs",
  async run({ from, to, unprotected }, { workspace: { history } }) {
    const changes = await history.changes(from, to);
    const part = (isUnprotected: boolean, maxLength: number): Promise<BoundedDiff> =>
      boundedDiff(
        history,
        { from, to },
        changes.filter(({ path }) => unprotected.includes(path) === isUnprotected),
        maxLength,
      );
    return { work: await part(false, MAX_WORK_LENGTH), unprotected: await part(true, MAX_UNPROTECTED_LENGTH) };
  },
};

/** What the judge finds missing from the checkpoint; nothing if the objective is met. It never hears the builder. */
export async function judge(run: Run, key: string, { checkpoint, rules, unprotected }: Ratchet): Promise<string[]> {
  const { objective } = run;
  const diffs = await run.step(`${key}/diffs`, diffsTask, {
    from: run.origin.base.commit,
    to: checkpoint.commit,
    unprotected: [...unprotected],
  });
  const facts = { objective, checks: rules.checks.map(({ command }) => command), ...diffs };
  const reply = await run.ask(`${key}/judge`, judgeRole, facts, checkpoint, verdict);

  // A verdict that contradicts itself is not an approval.
  const missing = reply.missing.filter((item) => item.trim() !== "");
  if (!reply.done && missing.length === 0) missing.push("The objective is not met yet; the judge gave no detail.");
  run.report(key, { type: "judged", done: missing.length === 0, missing });
  return missing;
}
