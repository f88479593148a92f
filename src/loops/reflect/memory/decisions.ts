import { PawlError } from "../../../system/errors.ts";
import { count } from "../../../system/text.ts";
import type { RuleChange } from "../result.ts";
import { addRule, isInForce, type MemoryLedger, type Rule, ruleFor, setStanding } from "./ledger.ts";
import { adoptRule, promote, replacedBy, type Thresholds } from "./rules.ts";
import { idOf, isSameWording } from "./wording.ts";

/** Takes a rule out of force, or turns down one that is held, for good. Like the others, it says what it did. */
export function forget(ledger: MemoryLedger, id: string, now: number): string {
  const found = find([...ledger.rules.filter(isInForce), ...ledger.held], id, "rule");
  if ("standing" in found) setStanding(found, "forgotten");
  else {
    ledger.held = ledger.held.filter((held) => held !== found);
    const patterns = found.patterns.filter((pattern) => !ruleFor(ledger, pattern));
    addRule(ledger, { id: found.id, text: found.text, patterns, standing: "forgotten", neededAt: now });
  }
  return `Forgotten: ${found.text}`;
}

/** A rule of the person's own is a lesson at once. */
export function add(ledger: MemoryLedger, text: string, now: number): string {
  const known = ledger.rules.find((rule) => isSameWording(rule.text, text));
  const rule = known ?? addRule(ledger, { id: idOf(text), text, neededAt: now });
  ledger.held = ledger.held.filter((held) => !isSameWording(held.text, text));
  pin(rule);
  return `Added ${rule.id}: ${rule.text}`;
}

export function keep(ledger: MemoryLedger, id: string): string {
  const rule = find(
    ledger.rules.filter(({ standing }) => standing !== "forgotten"),
    id,
    "rule",
  );
  pin(rule);
  return `Kept: ${rule.text}`;
}

function pin(rule: Rule): void {
  setStanding(rule, "lesson");
  rule.byPerson = true;
}

export function approve(ledger: MemoryLedger, id: string, thresholds: Thresholds, now: number): string {
  const held = find(ledger.held, id, "held rule");
  const replaced = replacedBy(ledger, held).map((text) => `In place of: ${text}`);
  adoptRule(ledger, held, now);
  promote(ledger, held.patterns, thresholds);
  return [`Approved: ${held.text}`, ...replaced].join("\n");
}

/** Notes what a night has made of the rules. One that changed none leaves the note of the last that did. */
export function prepareUndo(ledger: MemoryLedger, before: readonly Rule[], changes: readonly RuleChange[]): void {
  const held = changes.filter(({ kind }) => kind === "held").map(({ id }) => id);
  const changed = (these: readonly Rule[], those: readonly Rule[]): Rule[] =>
    structuredClone(these.filter((rule) => !those.some((other) => isUnchanged(rule, other))));
  const undo = { before: changed(before, ledger.rules), after: changed(ledger.rules, before), held };
  if (undo.before.length + undo.after.length + held.length > 0) ledger.undo = undo;
}

/** The person's edits since then stay. So do the night's counts, so that the next does not do the same again. */
export function undo(ledger: MemoryLedger, now: number): string {
  if (!ledger.undo) throw new PawlError("usage", "There is no night to undo.");
  const { before, after, held } = ledger.undo;
  const edited = after.filter((rule) => !ledger.rules.some((current) => isUnchanged(rule, current)));
  const ids = new Set([...before, ...after].map(({ id }) => id).filter((id) => !edited.some((rule) => rule.id === id)));
  const restored = before.filter(({ id }) => ids.has(id)).map((rule) => ({ ...rule, neededAt: now }));
  const removed = after.filter(({ id }) => ids.has(id) && !restored.some((rule) => rule.id === id && isInForce(rule)));
  const dropped = ledger.held.filter(({ id }) => held.includes(id));
  ledger.rules = [...ledger.rules.filter(({ id }) => !ids.has(id)), ...restored];
  ledger.held = ledger.held.filter((one) => !dropped.includes(one));
  ledger.undo = undefined;

  const lines = [
    ...restored.filter(isInForce).map(({ id, standing, text }) => `Restored ${standing} ${id}: ${text}`),
    ...removed.map(({ id, text }) => `Removed ${id}: ${text}`),
    ...dropped.map(({ id, text }) => `No longer held ${id}: ${text}`),
  ];
  if (lines.length === 0) return "Nothing was undone: you have since changed every rule that the last night did.";
  return [`Undid what the last night did to ${count(lines.length, "rule")}.`, ...lines].join("\n  ");
}

function isUnchanged(one: Rule, other: Rule): boolean {
  const essence = ({ text, standing, patterns, byPerson }: Rule): string =>
    JSON.stringify([text, standing, patterns, byPerson]);
  return one.id === other.id && essence(one) === essence(other);
}

function find<Item extends { id: string }>(items: readonly Item[], id: string, noun: string): Item {
  const starting = items.filter((item) => item.id.startsWith(id));
  const found = starting.length === 1 ? starting[0] : starting.find((item) => item.id === id);
  if (found) return found;
  const problem = starting.length > 1 ? `"${id}" fits more than one ${noun}.` : `There is no ${noun} "${id}".`;
  throw new PawlError("usage", problem, "`pawl lessons` lists the ids.");
}
