import { escapeRegExp, oneLine, printable } from "../../system/text.ts";
import { parseQuantity, type Quantity, quantitiesIn } from "./quantity.ts";

/** Where a benchmark's number is found. */
export type Source = "clock" | "stdout" | "stderr" | `METRIC ${string}`;

/** A number that may be the metric. */
export interface Reading {
  source: Source;
  /** None for a `NaN` or the like. */
  quantity: Quantity | null;
  line: string;
}

const METRIC_LINE = /^\s*METRIC\s+([^=]{1,80})=(.*)$/;
const MAX_LINE_LENGTH = 2000;
const MAX_NAMES = 50;

/** The last `METRIC` line of each name, and then the last number of each stream. */
export function readingsIn(output: Record<"stdout" | "stderr", string>): Reading[] {
  const named = new Map<Source, Reading>();
  const last: Reading[] = [];
  for (const source of ["stdout", "stderr"] as const) {
    // A progress bar writes over its line.
    const lines = output[source].split(/[\r\n]+/).map((line) => printable(line.slice(-MAX_LINE_LENGTH)));
    for (const line of lines) {
      const [, name, value = ""] = METRIC_LINE.exec(line) ?? [];
      const reading = name && readingOf(`METRIC ${name.trim()}`, quantitiesIn(value)[0], line);
      if (reading) named.set(reading.source, reading);
    }
    const line = lines.findLast((one) => quantitiesIn(one).length > 0);
    if (line !== undefined) last.push(readingOf(source, quantitiesIn(line).at(-1), line));
  }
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
  return readings.find(({ line }) => parseQuantity(line)) ?? readings[0];
}

/** Only a `METRIC` line has one. */
export function nameOf(source: Source): string | undefined {
  return source.startsWith("METRIC ") ? source.slice("METRIC ".length) : undefined;
}

function readingOf(source: Source, found: Quantity | undefined, line: string): Reading {
  const quantity = found && Number.isFinite(found.value) ? { value: found.value, unit: found.unit } : null;
  return { source, quantity, line: oneLine(line) };
}
