import { escapeRegExp, oneLine, printable } from "../../system/text.ts";
import { isTime, parseQuantity, type Quantity, quantitiesIn } from "./quantity.ts";

/** Where a benchmark's number is found. */
export type Source = "clock" | "stdout" | "stderr" | "coverage" | `METRIC ${string}`;

/** A number that may be the metric. */
export interface Reading {
  source: Source;
  /** None for a `NaN` or the like. */
  quantity: Quantity | null;
  line: string;
}

const METRIC_LINE = /^\s*METRIC\s+([^=]{1,80})=(.*)$/;
const GO_BENCHMARK_LINE = /^(Benchmark\S{0,70}?)(?:-\d+)?\s+\d+\s+([\d.]+ ns)\/op/;
/** How long `go test` took, which it keeps about the same however fast the code is. */
const GO_LAST_LINE = /^ok\s+\S+\s+[\d.]+s$/;
/** The last row of coverage.py's table, the first of Istanbul's and the last of Node's. */
const COVERAGE_TOTAL = /^TOTAL(\s+\d+){2,4}\s+[\d.]+%\s*$|^[#ℹ\s]*all files\s*\|/i;
const MAX_LINE_LENGTH = 2000;
const MAX_NAMES = 50;

/**
 * The last `METRIC` line of each name, the last number of each stream, and the total of a table of coverage. Go's
 * benchmarks count as `METRIC` lines.
 */
export function readingsIn(output: Record<"stdout" | "stderr", string>): Reading[] {
  const named = new Map<Source, Reading>();
  const last: Reading[] = [];
  let total: string | undefined;
  for (const source of ["stdout", "stderr"] as const) {
    // A progress bar writes over its line.
    const lines = output[source].split(/[\r\n]+/).map((line) => printable(line.slice(-MAX_LINE_LENGTH)));
    const lastLine = lines.findLast((one) => quantitiesIn(one).length > 0);
    const isGoTest = GO_LAST_LINE.test(lastLine ?? "") && !lines.some((one) => METRIC_LINE.test(one));
    const pattern = isGoTest ? GO_BENCHMARK_LINE : METRIC_LINE;
    for (const line of lines) {
      const [, name, value = ""] = pattern.exec(line) ?? [];
      const reading = name && readingOf(`METRIC ${name.trim()}`, quantitiesIn(value)[0], line);
      if (reading) named.set(reading.source, reading);
    }
    total ??= lines.findLast((one) => COVERAGE_TOTAL.test(one));
    if (lastLine !== undefined) last.push(readingOf(source, quantitiesIn(lastLine).at(-1), lastLine));
  }
  if (total !== undefined) last.push(readingOf("coverage", quantitiesIn(total).at(-1), total));
  return [...[...named.values()].slice(0, MAX_NAMES), ...last];
}

/** The `METRIC` line that the person or else the objective names, or the first. With none, the last number. */
export function chooseReading(readings: Reading[], name: string | null, objective: string): Reading | undefined {
  if (name !== null) return readings.find(({ source }) => nameOf(source) === name);
  const named = readings.filter(({ source }) => nameOf(source));
  const mentioned = named.filter(({ source }) =>
    new RegExp(`(?<![\\w.])${escapeRegExp(nameOf(source) ?? "")}(?!\\w)`, "i").test(objective),
  );
  if (named.length > 0) return mentioned.length === 1 ? mentioned[0] : named[0];
  // Standard error is for warnings, unless a number stands alone there, as `time -f %M` leaves it.
  const last = readings.find(({ line }) => parseQuantity(line)) ?? readings[0];
  // What follows the total is the row of one file, or how long the tests took.
  const isIncidental = last && !parseQuantity(last.line) && (last.line.includes("|") || isTime(last.quantity));
  const total = /cover/i.test(objective) && readings.find(({ source }) => source === "coverage");
  return (isIncidental && total) || last;
}

/** Only a `METRIC` line has one. */
export function nameOf(source: Source): string | undefined {
  return source.startsWith("METRIC ") ? source.slice("METRIC ".length) : undefined;
}

function readingOf(source: Source, found: Quantity | undefined, line: string): Reading {
  const quantity = found && Number.isFinite(found.value) ? { value: found.value, unit: found.unit } : null;
  return { source, quantity, line: oneLine(line) };
}
