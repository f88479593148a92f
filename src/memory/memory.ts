import { existsSync } from "node:fs";
import { type Audience, planDelivery } from "./delivery.ts";
import { heedDeliveredFiles, heedRuleFiles } from "./edits.ts";
import { guidanceOf, RULE_FILES, readRuleFiles } from "./guidance.ts";
import { type Ledger, ledgerFile, readLedger } from "./ledger.ts";
import { memoryPath, type Place, readBytes } from "./place.ts";
import { updateRuleFile } from "./rule-file.ts";
import { type Writes, writeAll } from "./update.ts";
import { cite, withoutHomePaths } from "./wording.ts";

const HEADERS = {
  lesson: "# Lessons\n\n<!-- Permanent rules, one to a list item. Edit, add or delete them: pawl follows. -->\n\n",
  correction:
    "# Corrections\n\n<!-- Recent fixes. One that is needed again becomes a lesson; the others expire. -->\n\n",
};

/** The ledger, with the person's edits since it was written. */
export function loadMemory(place: Place, now: number): Ledger {
  const ledger = readLedger(place);
  heedRuleFiles(ledger, readRuleFiles(place), now);
  heedDeliveredFiles(ledger, place, now);
  return ledger;
}

/** Writes the rules, the agents' copies and the ledger. Hold the lock on the files from loading until here. */
export function saveMemory(place: Place, ledger: Ledger, audience: Audience, now: number): void {
  writeAll(planMemory(place, ledger, audience, now));
}

export function planMemory(place: Place, ledger: Ledger, audience: Audience, now: number): Writes {
  const lesson = ruleFile(place, ledger, "lesson");
  const correction = ruleFile(place, ledger, "correction");
  const guidance = guidanceOf({ lesson: lesson.toString(), correction: correction.toString() }, place);
  const deliveries = planDelivery(place, ledger, guidance, audience, now);

  const writes: Writes = new Map();
  for (const [name, content] of [
    [RULE_FILES.lesson, lesson],
    [RULE_FILES.correction, correction],
  ] as const) {
    // An empty one, made on a branch that lacks it, would be in the way of checking out the branch that has it.
    if (guidance.length > 0 || existsSync(memoryPath(place, name))) writes.set(memoryPath(place, name), content);
  }
  // Last: after a crash, a rule that only the ledger knew would look like one that the person had deleted.
  return new Map([...writes, ...deliveries, ledgerFile(place, ledger)]);
}

function ruleFile(place: Place, { rules }: Ledger, standing: keyof typeof RULE_FILES): Buffer {
  const path = memoryPath(place, RULE_FILES[standing]);
  const written = rules
    .filter((rule) => rule.standing === standing)
    .map((rule) => ({
      ...rule,
      evidence: standing === "correction" ? rule.evidence.map((one) => withoutHomePaths(cite(one), place)) : [],
    }));
  return updateRuleFile(existsSync(path) ? readBytes(path) : Buffer.from(HEADERS[standing]), written);
}
