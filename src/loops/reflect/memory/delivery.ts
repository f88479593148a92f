import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Config } from "../../../config/schema.ts";
import { withSlashes } from "../../../system/files.ts";
import { findBlock, withBlock, withBlockWithin } from "../../../system/marked-block.ts";
import { readBytes } from "./bytes.ts";
import { baselineOf } from "./effect.ts";
import type { Guidance } from "./guidance.ts";
import { instructionFiles, REACHABLE_AGENTS, type ReachableAgent } from "./instruction-files.ts";
import { isInForce, type MemoryLedger } from "./ledger.ts";
import type { Place } from "./place.ts";
import { ruleLine } from "./rule-list.ts";
import { idOf } from "./wording.ts";
import { servedWorktrees } from "./worktrees.ts";

export interface Audience {
  /** Whether an agent that has a personal file is to have the rules in the team's file instead. */
  shared: boolean;
  /** The agent to write for while the logs show none that pawl can reach. By default, those that have run here. */
  fallback?: string;
}

const HEADING = "## Lessons from earlier sessions";

/** The new content of each file that brings the guidance to an agent. Notes in the ledger what arrives, and when. */
export function planDelivery(
  place: Place,
  ledger: MemoryLedger,
  guidance: readonly Guidance[],
  audience: Audience,
  now: number,
): Map<string, Buffer> {
  const earlier = ledger.delivery.files.map((file) => resolve(place.home, file));
  // Sharing lasts until the person deletes the block, or a night without the flag would take it from the team.
  const shared =
    audience.shared || (ledger.delivery.shared && earlier.some((path) => findBlock(readBytes(path), path)));
  const agents = agentsInUse(ledger, audience.fallback);
  const files = guidance.length > 0 ? instructionFiles(place, agents, shared) : [];
  const body = bodyOf(ledger, guidance);

  const writes = new Map<string, Buffer>();
  for (const path of [...earlier, ...ledger.copies].filter(existsSync))
    writes.set(path, withBlock(readBytes(path), "", path));
  for (const path of files) {
    // Set anew, so that it is written last: an earlier file may be a link to this one.
    writes.delete(path);
    const readers = agents.filter((agent) => instructionFiles(place, [agent], shared).includes(path));
    const maxBytes = Math.min(...readers.map((agent) => agent.maxBytes ?? Infinity));
    writes.set(path, withBlockWithin(startOf(path, place), body, path, maxBytes));
  }
  const copies = files.length > 0 ? planCopies(place, ledger, agents, { body, shared }, now) : [];
  for (const path of copies) writes.set(path, withBlock(readBytes(path), body, path));
  ledger.copies = copies;
  const personal = agents
    .flatMap(({ personalFile }) => personalFile ?? [])
    .filter((name) => copies.length > 0 || files.includes(join(place.home, name)));
  if (place.gitDir) keepOutOfGit(writes, place.gitDir, personal);

  ledger.delivery = { body, shared, files: files.map((path) => withSlashes(relative(place.home, path))) };
  if (files.length > 0) for (const { type } of agents) ledger.reached[type] ??= now;
  const delivered = new Set(guidance.map(({ rule }) => rule));
  for (const rule of ledger.rules.filter(isInForce)) {
    const isDelivered = delivered.has(rule.text);
    rule.deliveredAt = isDelivered ? (rule.deliveredAt ?? now) : null;
    rule.baseline = isDelivered ? (rule.baseline ?? baselineOf(ledger, rule, now)) : null;
  }
  return writes;
}

/** The folders in which an agent that starts now would not get the rules that were last delivered. */
export function gapsInDelivery(place: Place, ledger: MemoryLedger): string[] {
  const { delivery, reached } = ledger;
  if (delivery.files.length === 0) return [];
  const agents = REACHABLE_AGENTS.filter(({ type }) => type in reached);
  return [place.home, ...servedWorktrees(place)].filter((home) =>
    agents.some((agent) => {
      const personal = agent.personalFile ? [join(home, agent.personalFile)] : [];
      const files = [...instructionFiles({ home }, [agent], delivery.shared), ...personal];
      return !files.some((path) => brings(path, delivery.body, agent));
    }),
  );
}

/**
 * The personal files to write in the other worktrees, since git brings them none. The team's files there are on
 * another branch, and are left to git. Notes which agent has the rules where.
 */
function planCopies(
  place: Place,
  ledger: MemoryLedger,
  agents: readonly ReachableAgent[],
  { body, shared }: { body: string; shared: boolean },
  now: number,
): string[] {
  const earlier = ledger.reachedIn;
  const copies: string[] = [];
  ledger.reachedIn = {};
  for (const home of servedWorktrees(place)) {
    for (const agent of agents) {
      const copy = agent.personalFile && join(home, agent.personalFile);
      const hasIt = instructionFiles({ home }, [agent], shared).some(
        (path) => path !== copy && brings(path, body, agent),
      );
      if (copy && !hasIt) copies.push(copy);
      const key = `${agent.type} ${home}`;
      if (copy || hasIt) ledger.reachedIn[key] = earlier[key] ?? now;
    }
  }
  return copies;
}

function brings(path: string, body: string, { maxBytes = Infinity }: ReachableAgent): boolean {
  try {
    const block = findBlock(readBytes(path), path);
    return block?.stamp === idOf(body) && block.end <= maxBytes;
  } catch {
    // A file that pawl cannot make sense of, on a branch that it does not write to, is no reason to stop.
    return false;
  }
}

export function agentTypeOf({ agent = "", agents }: Config): string {
  return agents[agent]?.type ?? agent;
}

function agentsInUse({ sessions, reached }: MemoryLedger, fallback: string | undefined): ReachableAgent[] {
  const seen = new Set([...sessions.map(({ agent }) => agent), ...Object.keys(reached)]);
  const bySurestSign = [
    REACHABLE_AGENTS.filter(({ type }) => seen.has(type)),
    REACHABLE_AGENTS.filter(({ type }) => type === fallback),
    REACHABLE_AGENTS.filter(({ storage }) => storage?.(process.env).state.some(existsSync)),
  ];
  return bySurestSign.find((agents) => agents.length > 0) ?? REACHABLE_AGENTS.slice(0, 1);
}

function bodyOf({ rules }: MemoryLedger, guidance: readonly Guidance[]): string {
  const ids = new Map(rules.filter(isInForce).map(({ id, text }) => [text, id]));
  const lines = guidance.map(({ text, rule }) => (rule === undefined ? text : ruleLine(ids.get(rule) ?? "", text)));
  return [HEADING, "", ...lines].join("\n");
}

/** One agent needs an AGENTS.md, and once there is one, others no longer read the file that they borrowed. */
function startOf(path: string, { home }: Place): Buffer {
  if (basename(path) !== "AGENTS.md" || dirname(path) !== home || existsSync(path)) return readBytes(path);
  const hidden = REACHABLE_AGENTS.flatMap(({ borrowedFile }) => borrowedFile ?? []).filter((name) =>
    existsSync(join(home, name)),
  );
  return Buffer.from(hidden.map((name) => `Read ${name} as well: it holds this project's instructions.\n`).join(""));
}

/** Through the repository's own list, as `.gitignore` is the team's. */
function keepOutOfGit(writes: Map<string, Buffer>, gitDir: string, names: readonly string[]): void {
  const path = join(gitDir, "info", "exclude");
  for (const name of names) {
    const line = `**/${name}\n`;
    const list = writes.get(path) ?? readBytes(path);
    if (!list.includes(line)) writes.set(path, Buffer.concat([list, Buffer.from(`\n${line}`)]));
  }
}
