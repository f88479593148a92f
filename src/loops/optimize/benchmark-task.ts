import { join } from "node:path";
import type { Check, Task, TaskContext } from "../../api.ts";
import { describeExit } from "../../system/process.ts";
import { clip, printable } from "../../system/text.ts";
import type { Worktree } from "../../workspace/worktree.ts";
import { type Execution, execute } from "./execution.ts";
import type { Turn } from "./meter.ts";
import { type Reading, readingsIn, type Source } from "./readings.ts";

export interface BenchmarkInput {
  /** The last is the benchmark, and any before it build. */
  commands: Check[];
  turns: Turn[];
  /** None for the first run, which is to find it. */
  source: Source | null;
  /** Whether a failure early in a pipeline counts. */
  hasPipefail: boolean;
  /** For the benchmark, where it is shorter than the run's. */
  deadlineMs: number | null;
  wantsOutput: boolean;
}

export interface BenchmarkRun {
  readings: Reading[];
  /** Completes "The benchmark …". Then it has no readings. */
  failure: string | null;
  hasTimedOut: boolean;
  /** Only where it is wanted, or tells why there is no number. */
  output: string;
  seconds: number;
}

const MAX_OUTPUT_LENGTH = 3000;

/** What each worktree has been built for, so that the pairs of one comparison need one build a side. */
const prepared = new WeakMap<Worktree, { tree: string | undefined; commit: string; restore(): Promise<boolean> }>();

/** Runs the benchmark once for each turn. They are one step, so both halves of a pair have one machine and one moment. */
export const benchmarkTask: Task<BenchmarkInput, BenchmarkRun[]> = {
  name: "benchmark",
  luggage: ({ turns }) => ({ commits: turns.map(({ commit }) => commit) }),
  run: (input, context) => withWorktrees(input.turns, context, (worktrees) => takeTurns(input, worktrees, context)),
};

function withWorktrees<Result>(
  [turn, ...rest]: Turn[],
  context: TaskContext,
  use: (sites: { worktree: Worktree; commit: string }[]) => Promise<Result>,
): Promise<Result> {
  if (!turn) return use([]);
  const { commit, side } = turn;
  return context.workspace.borrow(`bench-${side}`, commit, (worktree) =>
    withWorktrees(rest, context, (others) => use([{ worktree, commit }, ...others])),
  );
}

async function takeTurns(
  input: BenchmarkInput,
  sites: { worktree: Worktree; commit: string }[],
  context: TaskContext,
): Promise<BenchmarkRun[]> {
  const folder = context.transcripts();
  // Both are made ready first, so that nothing comes between their runs.
  const failures: (BenchmarkRun | undefined)[] = [];
  for (const [index, { worktree, commit }] of sites.entries()) {
    failures.push(
      await prepare(input.commands.slice(0, -1), worktree, commit, join(folder, `build-${index + 1}`), context),
    );
  }
  const runs: BenchmarkRun[] = [];
  for (const [index, { worktree }] of sites.entries()) {
    runs.push(failures[index] ?? (await measure(input, worktree, join(folder, `run-${index + 1}`), context)));
  }
  return runs;
}

/** Whatever an earlier run wrote is gone, so none can leave an answer for the next. Resolves to a failure, if any. */
async function prepare(
  builds: Check[],
  worktree: Worktree,
  commit: string,
  log: string,
  context: TaskContext,
): Promise<BenchmarkRun | undefined> {
  const known = prepared.get(worktree);
  // A kept idea comes back under another message.
  const tree = known?.commit === commit ? known.tree : await context.workspace.history.resolve(`${commit}^{tree}`);
  if (known && known.tree === tree && (await known.restore())) {
    known.commit = commit;
    return undefined;
  }
  prepared.delete(worktree);
  context.showActivity("preparing the benchmark");
  const problem = await worktree.setUp(commit, context);
  if (problem) return failed("lacks its dependencies, which could not be installed", problem);
  for (const build of builds) {
    context.showActivity(`build: ${build.command}`);
    const execution = await execute(build, { ...context, worktree, log, hasPipefail: true });
    if (!execution.hasSucceeded) return failedAs("could not be built", execution);
  }
  prepared.set(worktree, { commit, tree, restore: await worktree.mark() });
  return undefined;
}

async function measure(
  input: BenchmarkInput,
  worktree: Worktree,
  log: string,
  context: TaskContext,
): Promise<BenchmarkRun> {
  const { commands, source, hasPipefail, deadlineMs, wantsOutput } = input;
  const benchmark = commands.at(-1);
  if (!benchmark) throw new Error("There is no benchmark to run.");
  context.showActivity(`benchmark: ${benchmark.command}`);
  const timeoutMs = Math.min(context.timeoutMs, deadlineMs ?? Number.POSITIVE_INFINITY);
  const execution = await execute(benchmark, { ...context, worktree, log, hasPipefail, timeoutMs });
  if (!execution.hasSucceeded) return failedAs("gave no value", execution);

  const { seconds } = execution;
  const readings =
    source === "clock"
      ? [{ source, quantity: { value: seconds, unit: "s" }, line: "" }]
      : readingsIn(execution).filter((reading) => source === null || reading.source === source);
  const output = wantsOutput || !readings[0]?.quantity ? outputOf(execution) : "";
  return { readings, failure: null, hasTimedOut: false, output, seconds };
}

function failedAs(what: string, execution: Execution): BenchmarkRun {
  const { exit } = execution;
  return { ...failed(`${what} (${describeExit(exit)})`, outputOf(execution)), hasTimedOut: exit.kind === "timeout" };
}

function failed(failure: string, output: string): BenchmarkRun {
  return { readings: [], failure, hasTimedOut: false, output: clip(output, MAX_OUTPUT_LENGTH), seconds: 0 };
}

function outputOf({ stdout, stderr }: Execution): string {
  const streams = [stdout, stderr].map((text) => printable(text.replace(/\r\n?/g, "\n")).trim()).filter(Boolean);
  return streams.map((text) => clip(text, MAX_OUTPUT_LENGTH / streams.length)).join("\n");
}
