import { z } from "zod";
import { PawlError, type Rules, type Run } from "../../api.ts";
import { SECOND } from "../../system/duration.ts";
import { listSome } from "../../system/text.ts";
import { type BenchmarkInput, type BenchmarkRun, benchmarkTask } from "./benchmark-task.ts";
import type { Sample, Sampler } from "./meter.ts";
import { inUnit } from "./quantity.ts";
import { chooseReading, nameOf, type Reading, type Source } from "./readings.ts";

type Setting = NonNullable<Rules["benchmark"]>;

/** How the number is got. The first run settles it, so that no change can have another number read in its place. */
export const methodSchema = z.object({
  source: z.union([z.enum(["clock", "stdout", "stderr", "coverage"]), z.templateLiteral(["METRIC ", z.string()])]),
  unit: z.string(),
  hasPipefail: z.boolean(),
  /** What the first run took. */
  seconds: z.number(),
});

export type Method = z.output<typeof methodSchema>;

/** A timed command that takes this much longer than at first has lost, and need not use up the night. */
const DEADLINE = { factor: 20, leastMs: 60 * SECOND };

const COUNTS_LINES = /[^|]\|&?\s*(wc\b|[ef]?grep\s+-\w*c)[^|]*$/;

/** Runs the benchmark for the first time. One that gives no number is the person's to correct, before anything is paid. */
export async function findMethod(run: Run, { commands, isTimed }: Setting, name: string | null): Promise<Method> {
  const { command = "" } = commands.at(-1) ?? {};
  const attempt = async (key: string, hasPipefail: boolean) => {
    const turns = [{ commit: run.origin.base.commit, side: "a" } as const];
    const source = isTimed ? "clock" : null;
    const input = { commands, turns, source, hasPipefail, deadlineMs: null, wantsOutput: true } as const;
    const [first] = await run.step<BenchmarkInput, BenchmarkRun[]>(key, benchmarkTask, input);
    if (!first) throw new Error("The benchmark was not run.");
    return { ...first, hasPipefail, reading: chooseReading(first.readings, name, run.objective) };
  };
  const strict = await attempt("benchmark/first", true);
  const isSettled = strict.reading?.quantity || strict.hasTimedOut;
  // In `tsc | wc -l` the first command fails by design. A count of 0 from one that fails is a crash all the same.
  const mayFailEarly = !isTimed && strict.failure !== null && COUNTS_LINES.test(command);
  const again = isSettled ? strict : await attempt("benchmark/again", !mayFailEarly);
  const first = again.hasPipefail || again.reading?.quantity?.value ? again : strict;
  const { reading, readings, hasPipefail, seconds } = first;
  if (!reading?.quantity) throw unusable(command, first, name);
  if (!isTimed) tellSource(run, reading, readings, name);
  if (!hasPipefail) {
    const text = "A command early in the benchmark's pipeline fails, so only the last one's exit code counts.";
    run.tell("benchmark/pipe", "warning", text);
  }
  return { source: reading.source, unit: reading.quantity.unit, hasPipefail, seconds };
}

export function samplerOf(run: Run, { commands }: Setting, method: Method, isLessBetter: boolean): Sampler {
  const { source, hasPipefail, seconds } = method;
  const deadlineMs =
    source === "clock" && isLessBetter ? Math.max(DEADLINE.leastMs, DEADLINE.factor * seconds * SECOND) : null;
  return async (key, turns, wantsOutput) => {
    const runs = await run.step(key, benchmarkTask, { commands, turns, source, hasPipefail, deadlineMs, wantsOutput });
    return runs.map((one) => sampleOf(one, method));
  };
}

export function metricNameOf(source: Source): string {
  return source === "clock" ? "time" : source === "coverage" ? source : (nameOf(source) ?? "value");
}

function sampleOf({ readings: [reading], failure, hasTimedOut, output }: BenchmarkRun, method: Method): Sample {
  const value = (reading?.quantity && inUnit(reading.quantity, method.unit)) ?? null;
  const lack = reading ? `printed "${reading.line}"` : lackOf(nameOf(method.source) ?? null);
  return { value, failure: value === null ? (failure ?? lack) : "", hasTimedOut, output };
}

function lackOf(name: string | null): string {
  return name === null ? "printed no number" : `printed no line \`METRIC ${name}=…\``;
}

function tellSource(run: Run, chosen: Reading, readings: Reading[], name: string | null): void {
  const others = readings.flatMap(({ source }) => (source === chosen.source ? [] : (nameOf(source) ?? [])));
  const isOfStream = chosen.source === "stdout" || chosen.source === "stderr";
  const where = isOfStream ? `the last number on ${chosen.source}, in` : "that of";
  const isGuess = others.length > 0 && name === null;
  const advice = isGuess ? ` It also prints ${listSome(others)}: choose with --metric-name.` : "";
  run.tell("benchmark/source", isGuess ? "warning" : "info", `The metric is ${where} "${chosen.line}".${advice}`);
}

function unusable(command: string, first: BenchmarkRun & { reading?: Reading }, name: string | null): PawlError {
  const { failure, hasTimedOut, output, reading } = first;
  const what = failure ?? (reading ? `printed "${reading.line}"` : lackOf(name));
  const hint = hasTimedOut
    ? "Give it longer with --timeout, or less to do."
    : failure
      ? "It has to exit 0, in a clean copy without ignored files. If it needs a build, add --build; list other files under `copy:` in pawl.yaml. For a linter, count its findings, as with `| grep -c error`."
      : "Have it print its number last, or a line `METRIC name=value`. --time measures how long it takes.";
  return new PawlError("usage", `The benchmark \`${command}\` ${what}.${output && `\n${output}`}`, hint);
}
