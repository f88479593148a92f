import type { Reach } from "./reach.ts";

/** A kind of file that holds both work and measure, as a manifest holds dependencies and the test script. */
export interface SharedFile {
  name: RegExp;
  /** `edited` with the measure as it is in `original`, which a new file lacks. The same string if that is untouched. */
  restore(original: string | undefined, edited: string, reach: Reach): string;
}
