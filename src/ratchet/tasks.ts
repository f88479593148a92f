import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Check, type CheckResult, runCheck } from "../checks/check.ts";
import { exitProbe } from "../checks/guard/exit-probe.ts";
import { type Guarded, guard } from "../checks/guard/guard.ts";
import type { Measure } from "../checks/guard/measure.ts";
import { obstacles } from "../checks/guard/obstacles.ts";
import { type OriginalTests, withOriginalTests } from "../checks/guard/original-tests.ts";
import { findReach, type Reach } from "../checks/guard/reach.ts";
import { unprotectedTests } from "../checks/guard/unprotected-tests.ts";
import type { TestResult } from "../checks/reports/report.ts";
import type { Task, TaskContext } from "../engine/task.ts";
import { uncopiedFiles } from "../workspace/dependencies/ignored-files.ts";
import type { Snapshot } from "../workspace/history.ts";
import { pathInProject } from "../workspace/project.ts";
import type { Worktree } from "../workspace/worktree.ts";

interface GuardInput {
  measure: Measure;
  checkpoint: Snapshot;
  attempt: Snapshot;
}

export const reachTask: Task<{ commit: string; checks: Check[] }, Reach> = {
  name: "reach",
  run: ({ commit, checks }, { workspace }) => findReach(workspace.history, commit, checks),
};

export const guardTask: Task<GuardInput, Guarded> = {
  name: "guard",
  run: ({ measure, checkpoint, attempt }, { workspace }) => guard(workspace.history, measure, checkpoint, attempt),
};

export const originalTestsTask: Task<GuardInput, OriginalTests | null> = {
  name: "original-tests",
  run: ({ measure, checkpoint, attempt }, { workspace }) =>
    withOriginalTests(workspace.history, measure, checkpoint, attempt),
};

export const exitProbeTask: Task<{ measure: Measure; attempt: Snapshot }, Snapshot | null> = {
  name: "exit-probe",
  run: ({ measure, attempt }, { workspace }) => exitProbe(workspace.history, measure, attempt),
};

export const unprotectedTestsTask: Task<{ measure: Measure; tests: TestResult[] }, string[] | null> = {
  name: "unprotected-tests",
  run: ({ measure, tests }, { workspace }) => unprotectedTests(workspace.history, measure, tests),
};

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
  const { project, timeoutMs, signal } = context;
  const sandbox = input.isHoldout ? context.holdoutSandbox : context.sandbox;
  context.showActivity("preparing the checks");
  const unprepared = (await worktree.setUp(commit, context)) ?? null;
  const folder = context.transcripts();
  const results: CheckResult[] = [];
  for (const [index, check] of unprepared ? [] : checks.entries()) {
    context.showActivity(`check: ${check.command}`);
    mkdirSync(join(worktree.root, check.folder), { recursive: true });
    const logFile = join(folder, `check-${index + 1}.log`);
    const site = { worktree, projectRoot: project.root, reachedCommands, logFile, timeoutMs, signal, sandbox };
    results.push(await runCheck(check, site));
  }
  return { results, unprepared };
}

export const keepTask: Task<{ commit: string }, void> = {
  name: "keep",
  run: ({ commit }, { workspace }) => workspace.setBranch(commit),
};

/** Keeps a commit under a ref of the run's, and returns the ref's full name. */
export const setAsideTask: Task<{ commit: string; name: string }, string> = {
  name: "set-aside",
  async run({ commit, name }, { workspace }) {
    await workspace.history.setRef(workspace.ref(name), commit);
    return workspace.ref(name);
  },
};

export const uncopiedFilesTask: Task<null, string[]> = {
  name: "uncopied-files",
  run: (_, { workspace: { source }, project, config }) =>
    uncopiedFiles(source, pathInProject(project, project.home), config.copy),
};

export const obstaclesTask: Task<{ measure: Measure; reason: string; tried: string[] }, string[]> = {
  name: "obstacles",
  run: ({ measure, reason, tried }, { workspace }) => obstacles(workspace.history, measure, reason, tried),
};
