import type { Aftermath, Decision, Matter } from "../../../command/aftermath.ts";
import { isInForce, type MemoryLedger, type Rule } from "../memory/ledger.ts";
import { loadMemory } from "../memory/memory.ts";
import { globalPlace, isGlobal, type Place } from "../memory/place.ts";
import { replacedBy } from "../memory/rules.ts";

export const aftermath: Aftermath = {
  mattersOf: (project) =>
    (isGlobal(project) ? [project] : [project, globalPlace()]).flatMap((place) => {
      const ledger = loadMemory(place, Date.now());
      return [...ledger.held, ...ledger.rules.filter(isInForce)].map((rule) => matterOfRule(place, ledger, rule));
    }),
};

export function matterOfRule(place: Place, ledger: MemoryLedger, rule: Rule | MemoryLedger["held"][number]): Matter {
  const [whose, flags] = isGlobal(place) ? ["global", ["--global"]] : ["project", []];
  const command = ["lessons", ...flags];
  const matter = {
    kind: isGlobal(place) ? "rule for all projects" : "rule",
    subject: rule.text,
    route: `memory/${whose}`,
  };
  const forget: Decision = {
    label: "Forget",
    question: "Forget this rule?",
    effect: "Your agents will not have it, and pawl will not suggest it again.",
    command,
    words: ["forget", rule.id],
    weight: "destructive",
  };
  if (!("why" in rule)) return { ...matter, state: "in force", facts: [], isWaiting: false, decisions: [forget] };

  const approve: Decision = {
    label: "Approve",
    question: "Approve this rule?",
    effect: "Your agents will follow it from their next session on.",
    command,
    words: ["approve", rule.id],
    weight: "main",
  };
  const replaced = replacedBy(ledger, rule).map((text): [string, string] => ["Replaces", text]);
  const facts: Matter["facts"] = [...replaced, ["Held", `It ${rule.why}.`]];
  return { ...matter, state: "held", facts, isWaiting: true, decisions: [forget, approve] };
}
