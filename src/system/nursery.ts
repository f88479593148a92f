import { setFlagsFromString } from "node:v8";

let isKeptSmall = false;

/**
 * Parsing an agent's stream makes only short-lived garbage, for which V8 would grow its nursery by 30 MB.
 * A small process also forks faster, which pawl does several times a round.
 */
export function keepNurserySmall(): void {
  isKeptSmall = true;
  setFlagsFromString("--semi-space-growth-factor=1");
}

/** For reading in bulk, which with a small one is mostly collecting garbage. A host program's settings are left alone. */
export function letNurseryGrow(): void {
  if (isKeptSmall) setFlagsFromString("--semi-space-growth-factor=16");
}
