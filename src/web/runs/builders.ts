import { describeStanding } from "../../checks/describe.ts";
import type { BuilderRecord } from "../../engine/events.ts";
import type { BuilderView } from "../views.ts";
import { checksOf } from "./attachments.ts";
import type { OpenRun } from "./cache.ts";
import { callRowOf } from "./call.ts";
import { costOf, tokensOf } from "./effort.ts";

/** Those of each round that had several, with all that tells one from another. */
export function buildersOf(run: OpenRun): BuilderView[] {
  return [...run.timeline.builders.values()].flat().map((record) => builderOf(record, run));
}

function builderOf(record: BuilderRecord, run: OpenRun): BuilderView {
  const { round, name, checks, usage, commit, diffLines } = record;
  const calls = (run.timeline.rounds.findLast(({ number }) => number === round)?.items ?? [])
    .filter((item) => item.type === "call")
    .filter(({ started }) => started.label === name);
  return {
    ...record,
    standing: checks?.checks.total ? describeStanding(checks) : "",
    checks: checksOf(checks ?? undefined),
    tokens: tokensOf(usage),
    cost: costOf(usage),
    calls: calls.map((call) => ({ ...callRowOf(call, run), label: undefined })),
    diff: diffLines === 0 ? null : commit,
  };
}
