import { z } from "zod";
import type { Candidate, Ratchet, Role, Run, Task } from "../api.ts";
import { standingOf } from "../checks/standing.ts";
import { count, listSome } from "../system/text.ts";
import { type BoundedDiff, splitDiff } from "../workspace/diff.ts";
import prompt from "./judge.md";

interface Diffs {
  work: BoundedDiff;
  /** Of the protected files that the person allowed to change. */
  unprotected: BoundedDiff;
}

interface JudgeFacts extends Diffs {
  objective: string;
  checks: string[];
  /** What the person has allowed to fail, or what failed before the work. */
  failures: string;
  areNewTestsIdle: boolean;
}

export const judgeRole: Role<JudgeFacts> = {
  name: "judge",
  access: "read",
  small: true,
  prompt,
};

const verdict = z.object({ done: z.boolean(), missing: z.array(z.string()).default([]) });

const MAX_FAILURES = 20;
const MAX_WORK_LENGTH = 48_000;
const MAX_UNPROTECTED_LENGTH = 16_000;

const diffsTask: Task<{ from: string; to: string; unprotected: string[] }, Diffs> = {
  name: "diffs",
  async run({ from, to, unprotected }, { workspace: { history } }) {
    const lifted = { paths: unprotected, maxLength: MAX_UNPROTECTED_LENGTH };
    const { chosen, rest } = await splitDiff(history, { from, to }, lifted, MAX_WORK_LENGTH);
    return { work: rest, unprotected: chosen };
  },
};

/** What the judge finds missing from the checkpoint; nothing if the objective is met. */
export async function judge(run: Run, key: string, ratchet: Ratchet): Promise<string[]> {
  const { checkpoint, results, unprotected } = ratchet;
  const work = { ...checkpoint, results, unprotected: [...unprotected] };
  const missing = await askJudge(run, key, ratchet, work, run.objective);
  run.report(key, { type: "judged", done: missing.length === 0, missing });
  return missing;
}

/** The same for any work and objective. The judge reads all that the run has changed, and never hears the builder. */
export async function askJudge(
  run: Run,
  key: string,
  ratchet: Ratchet,
  { commit, tree, results, unprotected }: Candidate,
  objective: string,
): Promise<string[]> {
  const { rules } = ratchet;
  const diffs = await run.step(`${key}/diffs`, diffsTask, { from: run.origin.base.commit, to: commit, unprotected });
  const { failures, problems } = standingOf(results, []);
  const facts = {
    objective,
    checks: rules.checks.map(({ command }) => command),
    failures: listSome(failures, MAX_FAILURES) + (problems ? `\n${count(problems, "problem")} in all` : ""),
    areNewTestsIdle: ratchet.doNewTestsFailBefore === false,
    ...diffs,
  };
  const reply = await run.ask(`${key}/judge`, judgeRole, facts, { commit, tree }, verdict);

  // A verdict that contradicts itself is not an approval.
  const missing = reply.missing.filter((item) => item.trim() !== "");
  if (!reply.done && missing.length === 0) missing.push("The objective is not met yet; the judge gave no detail.");
  return missing;
}
