import { join } from "node:path";
import type { Check } from "../checks/check.ts";
import { exitProbe } from "../checks/guard/exit-probe.ts";
import { type Guarded, guard } from "../checks/guard/guard.ts";
import type { Measure } from "../checks/guard/measure.ts";
import { obstacles } from "../checks/guard/obstacles.ts";
import { type OriginalTests, withOriginalTests } from "../checks/guard/original-tests.ts";
import { findReach, type Reach } from "../checks/guard/reach.ts";
import { unprotectedTests } from "../checks/guard/unprotected-tests.ts";
import type { TestResult } from "../checks/reports/report.ts";
import type { Task } from "../engine/task.ts";
import { uncopiedFiles } from "../workspace/dependencies/ignored-files.ts";
import type { Snapshot } from "../workspace/history.ts";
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
