import { z } from "zod";
import { oneLine } from "../system/text.ts";

/** Worst first. */
const SEVERITIES = ["critical", "major", "minor"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** A finding as a critic or a scorer gives it. */
export const claimSchema = z.object({
  title: z.string(),
  severity: z.enum(SEVERITIES),
  file: z.string(),
  /** Empty for an omission: what is absent cannot be quoted. */
  quote: z.string(),
  fix: z.string().default(""),
  /** What shows a fact to be wrong. */
  source: z.string().default(""),
  /** A shell command that exits non-zero while the fault stands. Empty if there is none. */
  repro: z.string().default(""),
});

/** What came of a repro at one commit. */
export const reproRunSchema = z.object({
  commit: z.string(),
  /** `not-run` is for want of a sandbox. */
  outcome: z.enum(["fails", "passes", "cannot-run", "not-run"]),
  /** Such as `exit code 1`. */
  reason: z.string(),
  output: z.string(),
  /** Where `output` is cut: the file with all of it, from the run's folder. */
  log: z.string().optional(),
});

export type ReproRun = z.output<typeof reproRunSchema>;

export type Claim = z.output<typeof claimSchema>;

/** A claim that pawl has held against the files. Its `file` is from the project's root. */
export interface LocatedFinding extends Claim {
  /** Where the quote starts. None for an omission, or a quote that is not there. */
  line: number | null;
  /** Its quote is there, or its repro has failed. */
  isVerified: boolean;
  /** Whether pawl has seen its repro fail. None if it has no repro. */
  reproduced: boolean | null;
  /** The run when it was reported, and the latest at another commit. */
  reproRuns?: { before: ReproRun; after?: ReproRun };
  /** The tester's, from the run's folder. */
  screenshots?: string[];
}

/** The most that one builder is given. */
export const FINDINGS_A_ROUND = 20;

/** A repro of this length has been cut, and is never run. */
export const MAX_REPRO_LENGTH = 8000;

/** Cuts a model's words to a size that prompts and reports can hold many of. */
export function bounded(claim: Claim): Claim {
  return {
    ...claim,
    title: oneLine(claim.title),
    file: oneLine(claim.file, 500),
    quote: claim.quote.slice(0, 800),
    fix: oneLine(claim.fix, 800),
    source: oneLine(claim.source, 400),
    repro: claim.repro.trim().slice(0, MAX_REPRO_LENGTH),
  };
}

/** The latest run of a repro that has shown its fault. None if the finding stands on its quote alone. */
export function proofOf({
  reproduced,
  reproRuns,
}: Pick<LocatedFinding, "reproduced" | "reproRuns">): ReproRun | undefined {
  const latest = reproRuns?.after ?? reproRuns?.before;
  return reproduced && latest?.outcome !== "not-run" ? latest : undefined;
}

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}

export function worstFirst<Item extends { severity: Severity }>(findings: readonly Item[]): Item[] {
  return findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

/** `src/date.ts:12` */
export function placeOf({ file, line }: LocatedFinding): string {
  return line === null ? file : `${file}:${line}`;
}

/** `major, src/date.ts:12: The month is off by one` */
export function headingOf(finding: LocatedFinding): string {
  const place = placeOf(finding);
  return `${finding.severity}${place && `, ${place}`}: ${finding.title}`;
}

/** What has come of a finding's repro, in a sentence. Empty if it has none. */
export function describeRepro({
  repro,
  reproduced,
  reproRuns,
}: Pick<LocatedFinding, "repro" | "reproduced" | "reproRuns">): string {
  if (repro === "" || !reproRuns) return "";
  const { before, after } = reproRuns;
  if (before.outcome === "not-run") return `Its repro was not run: ${before.reason}.`;
  if (before.outcome === "passes") return "Not reproduced: its repro passes.";
  if (!reproduced) return `Not reproduced: its repro could not run (${before.reason}).`;
  const first = `Reproduced: pawl ran its repro, which failed (${before.reason}).`;
  if (!after) return first;
  if (after.outcome === "passes") return `${first} It now passes.`;
  return `${first} ${after.outcome === "fails" ? "It still fails" : `It could not be run again (${after.reason})`}.`;
}
