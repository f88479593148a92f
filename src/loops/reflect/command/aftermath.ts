import type { Aftermath, Decision, Matter, PastRun, Present } from "../../../command/aftermath.ts";
import { count } from "../../../system/text.ts";
import { isInForce, type MemoryLedger, type Rule } from "../memory/ledger.ts";
import { loadMemory } from "../memory/memory.ts";
import { globalPlace, isGlobal, type Place } from "../memory/place.ts";
import { replacedBy } from "../memory/rules.ts";
import type { Night } from "../night.ts";
import { describeHeld } from "../report.ts";
import { reflectFields } from "../result.ts";

export const aftermath: Aftermath = {
  mattersOf: (project, runs) =>
    (isGlobal(project) ? [project] : [project, globalPlace()]).flatMap((place) => {
      const ledger = loadMemory(place, Date.now());
      const nights = runs.filter((run) => placeOfRun(run).home === place.home);
      return [
        ...ledger.held.map((held) => ({
          ...matterOfRule(place, ledger, held),
          run: nights.find((run) => heldBy(run).includes(held.id))?.id,
        })),
        ...ledger.rules.filter(isInForce).map((rule) => matterOfRule(place, ledger, rule)),
      ];
    }),
  presentOf: (_, run) => presentOf(run),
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

function presentOf(run: PastRun): Present {
  const [{ ending }, then] = [run, heldBy(run)];
  if (!ending || then.length === 0) return {};
  const { held } = loadMemory(placeOfRun(run), Date.now());
  const settled = then.filter((id) => !held.some((rule) => rule.id === id));
  if (settled.length === 0) return {};
  const now = `${describeHeld(then.length - settled.length)} Settled since: ${count(settled.length, "held rule")}.`;
  const next = ending.next?.filter(({ command }) => !settled.some((id) => command.endsWith(` approve ${id}`)));
  return { ending: { reason: ending.reason.replace(describeHeld(then.length), now), next } };
}

function heldBy({ ending }: PastRun): string[] {
  return reflectFields.shape.held.safeParse(ending?.fields.held).data?.map(({ id }) => id) ?? [];
}

function placeOfRun({ input }: PastRun): Place {
  // The journal holds the input that this very loop was started with.
  return (input as Night).place;
}
