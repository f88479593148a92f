import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Check, type CheckResult, runCheck } from "../checks/check.ts";
import { pathInRun } from "../system/names.ts";
import type { Worktree } from "../workspace/worktree.ts";
import type { Task, TaskContext } from "./task.ts";

export interface ChecksOutput {
  results: CheckResult[];
  /** Why the commit's dependencies could not be installed. Then no check was run. */
  unprepared: string | null;
}

interface ChecksInput {
  commit: string;
  checks: Check[];
  reachedCommands: string[];
  isHoldout?: boolean;
}

/** Runs the checks one after another, on exactly what the commit holds. */
export const checksTask: Task<ChecksInput, ChecksOutput> = {
  name: "checks",
  luggage: ({ commit }) => ({ commits: [commit] }),
  async run(input, context) {
    const attempt = (): Promise<{ output: ChecksOutput; isVoid: boolean }> =>
      context.workspace.borrow("checks", input.commit, async (worktree) => ({
        output: await runChecks(input, worktree, context),
        isVoid: worktree.isGone,
      }));
    const first = await attempt();
    // A worktree that was deleted under the checks says nothing of the commit. If it goes again, they did it themselves.
    return (first.isVoid ? await attempt() : first).output;
  },
};

async function runChecks(input: ChecksInput, worktree: Worktree, context: TaskContext): Promise<ChecksOutput> {
  const { commit, checks, reachedCommands } = input;
  const sandbox = input.isHoldout ? context.holdoutSandbox : context.sandbox;
  context.showActivity("preparing the checks");
  const unprepared = (await worktree.setUp(commit, context)) ?? null;
  const folder = context.transcripts();
  const results: CheckResult[] = [];
  for (const [index, check] of unprepared ? [] : checks.entries()) {
    context.showActivity(`check: ${check.command}`);
    const logFile = join(folder, `check-${index + 1}.log`);
    const result = await runCheckIn(worktree, check, context, { logFile, reachedCommands, sandbox });
    results.push({ ...result, log: pathInRun(logFile) });
  }
  return { results, unprepared };
}

/** Runs one command in a worktree that is set up, within the task's bounds. */
export function runCheckIn(
  worktree: Worktree,
  check: Check,
  { project, timeoutMs, signal, sandbox }: TaskContext,
  own: { logFile: string; reachedCommands?: string[]; sandbox?: TaskContext["sandbox"] },
): Promise<CheckResult> {
  mkdirSync(join(worktree.root, check.folder), { recursive: true });
  const site = { worktree, projectRoot: project.root, reachedCommands: [], timeoutMs, signal, sandbox };
  return runCheck(check, { ...site, ...own });
}
