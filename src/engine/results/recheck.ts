import { z } from "zod";
import { describeFailure } from "../../checks/describe.ts";
import { holds, type Standing, standingOf } from "../../checks/standing.ts";
import { PawlError } from "../../system/errors.ts";
import { listSome } from "../../system/text.ts";
import { type ChecksOutput, checksTask } from "../checks-task.ts";
import type { CheckRules, Entry } from "../events.ts";
import { localExecutor, type Machine } from "../local-executor.ts";
import { originalOf } from "../records/originals.ts";
import { type RunState, stateOf } from "../records/state.ts";
import type { HeldRun } from "./locked-run.ts";

/** How the run's checks stand on other files than those that the run checked. */
export interface Recheck {
  standing: Standing;
  /** What fails there, and did not at the run's checkpoint. */
  broke: string[];
  /** Of the checks that fail. */
  output: string;
}

interface RecheckSite {
  /** Asked for only if there is a check to run. */
  machine(): Machine;
  signal: AbortSignal;
  tell(text: string): void;
}

const MAX_FAILURE_LENGTH = 2000;

const checksSchema = z.array(z.object({ command: z.string(), folder: z.string() }));
const inputSchema = z.object({ rules: z.object({ checks: checksSchema, allowFailing: z.array(z.string()) }) });

/** Runs the run's checks on `tree`, unless it holds the very files that were checked, or there are no checks. */
export async function recheck(held: HeldRun, tree: string, site: RecheckSite): Promise<Recheck | undefined> {
  const { branch, workspace, records } = held;
  // The commands, and the names of tests, as they were before any masking.
  const entries = held.entries.map(originalOf);
  const state = stateOf(entries, records.run);
  const { checks, allowFailing, reachedCommands } = checkRulesOf(entries, state);
  const differing = (await workspace.history.changes(branch.checkpoint, tree)).map(({ path }) => path);
  if (checks.length === 0 || differing.length === 0) return undefined;

  site.tell(`What is to be committed differs from what was checked, in ${listSome(differing)}. Running the checks.`);
  const { commit } = await workspace.history.commit(tree, branch.checkpoint, "pawl: the files to be committed");
  const input = { commit, checks, reachedCommands };
  const request = {
    run: records.run,
    key: "apply/checks",
    task: checksTask.name,
    input,
    timeoutMs: state.limits.timeout,
  };
  // The executor has run this very task.
  const { results, unprepared } = (await localExecutor(1, site.machine()).execute(
    checksTask,
    request,
    site.signal,
  )) as ChecksOutput;
  if (unprepared) {
    const hint = "Nothing was committed. --no-check commits without the checks.";
    throw new PawlError("surroundings", `A worktree could not be prepared for the checks.\n${unprepared}`, hint);
  }
  const standing = standingOf(results, allowFailing);
  const failedBefore = new Set(state.standing?.failures);
  const output = results
    .filter((result) => !holds(result, allowFailing))
    .map((result) => `$ ${result.command}\n${describeFailure(result, MAX_FAILURE_LENGTH)}`);
  return { standing, broke: standing.failures.filter((name) => !failedBefore.has(name)), output: output.join("\n") };
}

/** The checkpoint's own. A journal of version 0.1.0 has those that the run was given, and those that it found. */
function checkRulesOf(entries: Entry[], state: RunState): CheckRules {
  const recorded = entries.findLast((entry) => entry.type === "checkpoint")?.checkedBy;
  if (recorded) return recorded;
  const { checks = [], allowFailing = [] } = inputSchema.safeParse(state.manifest.input).data?.rules ?? {};
  const found = entries.flatMap((entry) =>
    entry.type === "step-finished" && entry.task === "detect-checks" ? [entry.output] : [],
  );
  return { checks: checksSchema.safeParse(found.at(-1)).data ?? checks, allowFailing, reachedCommands: [] };
}
