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
});

export type Claim = z.output<typeof claimSchema>;

/** A claim that pawl has held against the files. Its `file` is from the project's root. */
export interface LocatedFinding extends Claim {
  /** Where the quote starts. None for an omission, or a quote that is not there. */
  line: number | null;
  isVerified: boolean;
}

/** The most that one builder is given. */
export const FINDINGS_A_ROUND = 20;

/** Cuts a model's words to a size that prompts and reports can hold many of. */
export function bounded(claim: Claim): Claim {
  return {
    ...claim,
    title: oneLine(claim.title),
    file: oneLine(claim.file, 500),
    quote: claim.quote.slice(0, 800),
    fix: oneLine(claim.fix, 800),
    source: oneLine(claim.source, 400),
  };
}

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}

export function worstFirst<Item extends { severity: Severity }>(findings: readonly Item[]): Item[] {
  return findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

/** `major, src/date.ts:12: The month is off by one` */
export function headingOf({ severity, file, line, title }: LocatedFinding): string {
  const place = line === null ? file : `${file}:${line}`;
  return `${severity}${place && `, ${place}`}: ${title}`;
}
