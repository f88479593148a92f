import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { withSlashes } from "../../../system/files.ts";
import { findBlock, withBlock } from "../../../system/marked-block.ts";
import { readBytes } from "./bytes.ts";
import { baselineOf } from "./effect.ts";
import type { Guidance } from "./guidance.ts";
import { instructionFiles, PERSONAL_FILE, REACHABLE_AGENTS } from "./instruction-files.ts";
import { isInForce, type MemoryLedger } from "./ledger.ts";
import type { Place } from "./place.ts";
import { ruleLine } from "./rule-list.ts";

export interface Audience {
  /** Whether Claude Code is to have the rules in the team's file too. */
  shared: boolean;
  /** The agent to write for while the logs show none that pawl can reach. Claude Code by default. */
  fallback?: string;
}

const HEADING = "## Lessons from earlier sessions";
const POINTER = "Read CLAUDE.md as well: it holds this project's instructions.";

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
  for (const path of earlier.filter(existsSync)) writes.set(path, withBlock(readBytes(path), "", path));
  for (const path of files) {
    // Set anew, so that it is written last: an earlier file may be a link to this one.
    writes.delete(path);
    writes.set(path, withBlock(startOf(path, place), body, path));
  }
  if (place.gitDir && files.includes(join(place.home, PERSONAL_FILE))) keepOutOfGit(writes, place.gitDir);

  ledger.delivery = { body, shared, files: files.map((path) => withSlashes(relative(place.home, path))) };
  if (files.length > 0) for (const agent of agents) ledger.reached[agent] ??= now;
  const delivered = new Set(guidance.map(({ rule }) => rule));
  for (const rule of ledger.rules.filter(isInForce)) {
    const isDelivered = delivered.has(rule.text);
    rule.deliveredAt = isDelivered ? (rule.deliveredAt ?? now) : null;
    rule.baseline = isDelivered ? (rule.baseline ?? baselineOf(ledger, rule, now)) : null;
  }
  return writes;
}

function agentsInUse({ sessions, reached }: MemoryLedger, fallback: string | undefined): string[] {
  const seen = new Set([...sessions.map(({ agent }) => agent), ...Object.keys(reached)]);
  const agents = REACHABLE_AGENTS.filter((agent) => seen.has(agent));
  return agents.length > 0 ? agents : [REACHABLE_AGENTS.find((agent) => agent === fallback) ?? "claude"];
}

function bodyOf({ rules }: MemoryLedger, guidance: readonly Guidance[]): string {
  const ids = new Map(rules.filter(isInForce).map(({ id, text }) => [text, id]));
  const lines = guidance.map(({ text, rule }) => (rule === undefined ? text : ruleLine(ids.get(rule) ?? "", text)));
  return [HEADING, "", ...lines].join("\n");
}

/** Codex needs an AGENTS.md, and once there is one, OpenCode and pi no longer read the CLAUDE.md beside it. */
function startOf(path: string, { home }: Place): Buffer {
  const hides = basename(path) === "AGENTS.md" && dirname(path) === home && existsSync(join(home, "CLAUDE.md"));
  return hides && !existsSync(path) ? Buffer.from(`${POINTER}\n`) : readBytes(path);
}

/** Through the repository's own list, as `.gitignore` is the team's. */
function keepOutOfGit(writes: Map<string, Buffer>, gitDir: string): void {
  const path = join(gitDir, "info", "exclude");
  const line = `**/${PERSONAL_FILE}\n`;
  const list = readBytes(path);
  if (!list.includes(line)) writes.set(path, Buffer.concat([list, Buffer.from(`\n${line}`)]));
}
