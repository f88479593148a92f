import { join } from "node:path";
import type { Check } from "../checks/check.ts";
import { type Benchmark, type BenchmarkReach, findBenchmarkReach } from "../checks/guard/benchmark-files.ts";
import { exitProbe } from "../checks/guard/exit-probe.ts";
import { type Guarded, guard } from "../checks/guard/guard.ts";
import { holdoutFiles } from "../checks/guard/holdout-files.ts";
import type { Measure } from "../checks/guard/measure.ts";
import { obstacles } from "../checks/guard/obstacles.ts";
import { isTestFile } from "../checks/guard/patterns.ts";
import { findReach, type Reach } from "../checks/guard/reach.ts";
import { type Home, homesOf, type Versions } from "../checks/guard/test-homes.ts";
import type { TestResult } from "../checks/reports/report.ts";
import type { Task } from "../engine/task.ts";
import { uncopiedFiles } from "../workspace/dependencies/ignored-files.ts";
import type { Snapshot, TreeEdit } from "../workspace/history.ts";
import { editsMaking } from "../workspace/history.ts";
import { pathInProject } from "../workspace/project.ts";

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

export const holdoutFilesTask: Task<{ commit: string; holdout: Check; checks: Check[] }, string[]> = {
  name: "holdout-files",
  run: ({ commit, holdout, checks }, { workspace }) => holdoutFiles(workspace.history, commit, holdout, checks),
};

export const benchmarkFilesTask: Task<{ commit: string; benchmark: Benchmark }, BenchmarkReach> = {
  name: "benchmark-files",
  run: ({ commit, benchmark }, { workspace }) => findBenchmarkReach(workspace.history, commit, benchmark),
};

export const amendTask: Task<{ snapshot: Snapshot; parent: Snapshot; edits: TreeEdit[] }, Snapshot> = {
  name: "amend",
  run: ({ snapshot, parent, edits }, { workspace }) => workspace.history.amend(snapshot, parent, edits),
};

/** `paths` are the files that belong to the tests though their names do not show it. */
export const newTestsOnOldCodeTask: Task<{ oldCode: Snapshot; commit: string; paths: string[] }, Snapshot> = {
  name: "new-tests-on-old-code",
  async run({ oldCode, commit, paths }, { workspace: { history } }) {
    const changes = await history.changes(oldCode.commit, commit);
    const edits = editsMaking(changes.filter(({ path }) => isTestFile(path) || paths.includes(path)));
    return history.amend(oldCode, oldCode, edits);
  },
};

export const exitProbeTask: Task<{ measure: Measure; attempt: Snapshot }, Snapshot | null> = {
  name: "exit-probe",
  run: ({ measure, attempt }, { workspace }) => exitProbe(workspace.history, measure, attempt),
};

export const homesTask: Task<{ versions: Versions; tests: TestResult[] }, Home[]> = {
  name: "test-homes",
  run: ({ versions, tests }, { workspace }) => homesOf(workspace.history, versions, tests),
};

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
  async run(_, { workspace: { source, origin }, project, config }) {
    const files = await uncopiedFiles(source, pathInProject(project, project.home), config.copy);
    // The run has named those that it left out itself.
    return files.filter((file) => !origin.leftOut?.includes(pathInProject(project, join(project.home, file))));
  },
};

export const obstaclesTask: Task<{ measure: Measure; reason: string; tried: string[] }, string[]> = {
  name: "obstacles",
  run: ({ measure, reason, tried }, { workspace }) => obstacles(workspace.history, measure, reason, tried),
};
