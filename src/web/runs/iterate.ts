import { z } from "zod";
import type { PastRun } from "../../command/aftermath.ts";
import { type IterateFile, iterateFile } from "../../loops/iterate/result.ts";
import { tallyOf } from "../../loops/iterate/tally.ts";
import type { RunView } from "../views.ts";
import type { OpenRun } from "./cache.ts";

const proofInput = z.object({ mode: z.literal("prove"), step: z.string() });

/** A proof builds finished requirements again and keeps nothing, so they are no work of its own to count. */
const proofFile = iterateFile.omit({ requirements: true }).transform((file) => ({ ...file, requirements: [] }));

export function savedIterate(run: OpenRun, saved: PastRun["saved"]): IterateFile | null {
  return saved<IterateFile>("iterate.json", stepOnTrial(run) === null ? iterateFile : proofFile);
}

/** The step of the workflow that the run is to prove. */
export function stepOnTrial({ state }: OpenRun): string | null {
  return proofInput.safeParse(state.manifest.input).data?.step ?? null;
}

export function requirementsOf(iterate: IterateFile | null): RunView["requirements"] {
  return iterate?.requirements.length ? tallyOf(iterate.requirements.map(({ state }) => state)) : null;
}
