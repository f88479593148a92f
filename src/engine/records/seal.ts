// Each line of a journal ends in a sum over itself and the line before, so a line that pawl did not write there is known.
import { sha256 } from "../../system/hash.ts";

const SUM_DIGITS = 16;
const SEAL_LENGTH = ',"sum":""}'.length + SUM_DIGITS;

/** The line for a JSON object. */
export function sealed(json: string, previousLine = ""): string {
  return json.slice(0, -1) + sealOf(json, previousLine);
}

/** The JSON of a line, if its seal holds. */
export function unsealed(line: string, previousLine: string): string | undefined {
  const json = `${line.slice(0, -SEAL_LENGTH)}}`;
  return line.endsWith(sealOf(json, previousLine)) ? json : undefined;
}

function sealOf(json: string, previousLine: string): string {
  const previousSum = previousLine.slice(-SUM_DIGITS - 2, -2);
  return `,"sum":"${sha256(previousSum + json, SUM_DIGITS)}"}`;
}
