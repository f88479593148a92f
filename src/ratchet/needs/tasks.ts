import { join } from "node:path";
import type { Check, CheckResult } from "../../checks/check.ts";
import { runCheckIn } from "../../engine/checks-task.ts";
import type { Task, TaskContext } from "../../engine/task.ts";
import { inScratchFolder } from "../../system/scratch.ts";
import { buildTester } from "../../workspace/dependencies/builds.ts";
import { pathInProject } from "../../workspace/project.ts";
import { isSecretFile, secretsInFile } from "../../workspace/secret-files.ts";
import type { Worktree } from "../../workspace/worktree.ts";
import { type FileKind, type Need, searchNeeds } from "./search.ts";

interface NeedsInput {
  commit: string;
  /** The checks that fail to load. */
  failures: { check: Check; result: CheckResult }[];
  reachedCommands: string[];
  /** Only the person's own code is shown their secrets. */
  mayTrySecrets: boolean;
}

export interface Needs {
  needs: Need[];
  /** What `copy` holds, and the folder, from the root, that it starts from. */
  copy: string[];
  configFolder: string;
}

export const needsTask: Task<NeedsInput, Needs> = {
  name: "needs",
  async run(input, context) {
    const { config, project, workspace } = context;
    // A worker has files of its own, and the checks may not run here at all.
    const needs =
      config.executor?.type === "temporal"
        ? []
        : await workspace.borrow("checks", input.commit, (worktree) => findNeeds(input, worktree, context));
    return { needs, copy: config.copy, configFolder: pathInProject(project, project.home) };
  },
};

export const takeAlongTask: Task<string[], null> = {
  name: "take-along",
  async run(files, { workspace }) {
    workspace.takeAlong(files);
    return null;
  },
};

/** The first path that the sandbox denied, by each of these outputs. */
export const denialsTask: Task<string[], (string | null)[]> = {
  name: "denials",
  run: async (outputs, { sandbox }) => outputs.map((output) => sandbox?.explain(output)[0]?.path ?? null),
};

async function findNeeds(input: NeedsInput, worktree: Worktree, context: TaskContext): Promise<Need[]> {
  const { commit, failures, reachedCommands, mayTrySecrets } = input;
  const { project, workspace } = context;
  await worktree.setUp(commit, context);
  const leftBehind = await worktree.leftBehind();
  if (leftBehind.length === 0) return [];

  // The logs are not kept, since they may show secrets that the run does not know of.
  async function runChecks(places: number[], folder: string): Promise<CheckResult[]> {
    const results: CheckResult[] = [];
    for (const [place, { check }] of failures.entries()) {
      if (!places.includes(place)) continue;
      context.showActivity(`trying with ignored files: ${check.command}`);
      const logFile = join(folder, `check-${place + 1}.log`);
      results.push(await runCheckIn(worktree, check, context, { logFile, reachedCommands }));
    }
    return results;
  }

  const tracked = [...(await workspace.history.files(commit)).keys()];
  const isSecret = (file: string): boolean => isSecretFile(join(project.root, file));
  let isBuild: ((file: string) => boolean) | undefined;
  function kindOf(file: string): FileKind {
    if (isSecret(file)) return "secret";
    isBuild ??= buildTester(project.root, tracked);
    if (isBuild(file)) return "build";
    // Settings that are code, such as Django's local_settings.py.
    return secretsInFile(join(project.root, file), file).length > 0 ? "secret" : "generated";
  }
  return searchNeeds({
    leftBehind,
    isSecret,
    kindOf,
    mayTrySecrets,
    results: failures.map(({ result }) => result),
    tryWith: (files, places) =>
      worktree.trying(commit, files, context, () => inScratchFolder((folder) => runChecks(places, folder))),
  });
}
