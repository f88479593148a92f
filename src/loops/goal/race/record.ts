import type { BuilderRecord } from "../../../api.ts";
import { standingOf } from "../../../checks/standing.ts";
import { listSome, oneLine } from "../../../system/text.ts";
import type { Entrant } from "./entrant.ts";

const NOTHING_SPENT = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: 0, knownCostUsd: 0 };

/** How a round came out. */
interface Finish {
  best: Entrant;
  winner: Entrant | undefined;
  /** Of the round before. */
  earlier: BuilderRecord[];
}

/** What became of a builder. A loser's work gets its ref here. */
export async function recordOf(entrant: Entrant, finish: Finish): Promise<BuilderRecord> {
  const { round, name, way, draft, entry, end } = entrant;
  const { fate, reason } = fateOf(entrant, finish);
  // Work that came with no call has waited since the round before.
  const author = (entry && finish.earlier.find((record) => record.name === name)?.agent) ?? null;
  const { agent, usage } = end?.roles.builder ?? { agent: author, usage: NOTHING_SPENT };
  const isOnBranch = fate === "won" || fate === "kept";
  const { commit, ref } = isOnBranch ? { commit: draft.checkpoint.commit, ref: null } : await setAside(entrant);
  const checks = entry ? standingOf(entry.attempt.results, draft.rules.allowFailing) : null;
  const diffLines = entry?.diffLines ?? null;
  return { round, name, agent, way, fate, reason: oneLine(reason, 400), commit, ref, checks, diffLines, usage };
}

function fateOf(entrant: Entrant, { best, winner }: Finish): Pick<BuilderRecord, "fate" | "reason"> {
  const { entry, end, assessor, draft } = entrant;
  if (entrant === winner) return { fate: "won", reason: "Its work was verified." };
  const outrun = winner && `${winner.name} was verified first.`;
  if (!entry) return { fate: end?.kind === "failed" ? "failed" : "ended", reason: end?.reason ?? outrun ?? "" };

  const { verdict, broke, undone } = entry.attempt;
  const { holds, failures } = draft.standing;
  const faults = [
    undone.length > 0 && `Undone: its change to ${listSome(undone.map(({ path }) => path))}.`,
    verdict === "unchanged" && "It changed nothing that counts.",
    verdict === "rolled-back" && `Rolled back: ${listSome(broke, 3)}.`,
    verdict === "kept" && !holds && `Still failing: ${listSome(failures, 3)}.`,
    end?.kind === "failed" ? end.reason : assessor?.missing[0] && `Found missing: ${assessor.missing[0]}`,
    assessor?.untried[0] && "The tester could not try all of it.",
    entry.gaveUp?.reason,
  ].filter(Boolean);
  const fate = entrant === best && verdict === "kept" ? "kept" : "lost";
  return { fate, reason: faults.join(" ") || (outrun ?? "") };
}

/** Work of which nothing counted is kept as its builder left it, so that the person can see why. */
async function setAside({
  key,
  draft,
  start,
  entry,
  work,
  end,
}: Entrant): Promise<Pick<BuilderRecord, "commit" | "ref">> {
  const made = [entry?.attempt, work].find((one) => one && one.tree !== start.tree);
  if (!made) return end?.unfinished ?? { commit: null, ref: null };
  return { commit: made.commit, ref: await draft.setAside(`${key}/lost`, made.commit, key) };
}
