import { existsSync } from "node:fs";
import { type Audience, planDelivery } from "./delivery.ts";
import { heedDeliveredFiles, heedRuleFiles } from "./edits.ts";
import { guidanceOf } from "./guidance.ts";
import { ledgerFile, type MemoryLedger, readLedger } from "./ledger.ts";
import type { Place } from "./place.ts";
import { planRuleFile, readRuleFiles } from "./rule-files.ts";
import { type Writes, writeAll } from "./update.ts";

/** The ledger, with the person's edits since it was written. */
export function loadMemory(place: Place, now: number): MemoryLedger {
  const ledger = readLedger(place);
  heedRuleFiles(ledger, readRuleFiles(place), now);
  heedDeliveredFiles(ledger, place, now);
  return ledger;
}

/** Writes the rules, the agents' copies and the ledger. Hold the lock on the files from loading until here. */
export function saveMemory(place: Place, ledger: MemoryLedger, audience: Audience, now: number): void {
  writeAll(planMemory(place, ledger, audience, now));
}

export function planMemory(place: Place, ledger: MemoryLedger, audience: Audience, now: number): Writes {
  const lessons = planRuleFile(place, ledger, "lesson");
  const corrections = planRuleFile(place, ledger, "correction");
  const guidance = guidanceOf({ lesson: String(lessons.content), correction: String(corrections.content) }, place);
  const ruleFiles = [lessons, corrections]
    // An empty one, made on a branch that lacks it, would be in the way of checking out the branch that has it.
    .filter(({ path }) => guidance.length > 0 || existsSync(path))
    .map(({ path, content }) => [path, content] as const);
  const deliveries = planDelivery(place, ledger, guidance, audience, now);
  // The ledger is last: after a crash, a rule that only it knew would look like one that the person had deleted.
  return new Map([...ruleFiles, ...deliveries, ledgerFile(place, ledger)]);
}
