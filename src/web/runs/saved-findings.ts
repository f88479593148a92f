import { z } from "zod";
import type { Records } from "../../engine/records/records.ts";
import { claimSchema } from "../../ratchet/finding.ts";
import type { SavedFinding } from "../views.ts";
import { savedBy } from "./files.ts";

const placed = claimSchema.extend({ line: z.number().nullable() });

const ledgerFile = z.object({
  findings: z.array(
    placed.extend({
      id: z.string(),
      critics: z.array(z.string()),
      state: z.enum(["open", "fixed", "rejected", "deferred", "unverified"]),
      returns: z.number(),
      echoes: z.array(z.object({ critic: z.string(), title: z.string(), fix: z.string() })),
      ruling: z.object({ action: z.enum(["fix", "reject", "defer"]), reason: z.string() }).optional(),
      opinions: z
        .array(z.object({ critic: z.string(), stance: z.enum(["support", "dispute"]), reason: z.string() }))
        .optional(),
    }),
  ),
});

const iterateRound = z.object({
  round: z.number(),
  requirement: z.string(),
  commit: z.string(),
  score: z.number().nullable(),
  findings: z.array(placed.extend({ isVerified: z.boolean() })),
});

const iterateScoresFile = z.object({ rounds: z.array(iterateRound).transform(findingsOfRounds) });

/** None for a run whose loop makes no findings. */
export function savedFindings(records: Records): SavedFinding[] | undefined {
  return (
    savedBy(records, "findings.json", ledgerFile)?.findings ??
    savedBy(records, "scores.json", iterateScoresFile)?.rounds
  );
}

/**
 * `iterate` keeps no ledger: each version of a requirement is scored afresh. A later scorer's silence does not show a
 * finding fixed, so one that the last scoring does not repeat is only superseded.
 */
function findingsOfRounds(rounds: z.output<typeof iterateRound>[]): SavedFinding[] {
  const scored = rounds.filter(({ score }) => score !== null);
  const lastRounds = new Map(scored.map(({ requirement, round }) => [requirement, round]));
  const latest = new Map<string, Omit<SavedFinding, "id">>();
  for (const { round, requirement, commit, findings } of scored) {
    const stateIfVerified = lastRounds.get(requirement) === round ? "open" : "superseded";
    for (const { isVerified, ...finding } of findings) {
      latest.set(JSON.stringify([requirement, finding.file, finding.quote, finding.title]), {
        ...finding,
        state: isVerified ? stateIfVerified : "unverified",
        scoring: { requirement, round, commit },
        critics: [],
        echoes: [],
        returns: 0,
      });
    }
  }
  return [...latest.values()].map((finding, index) => ({ ...finding, id: `F${index + 1}` }));
}
