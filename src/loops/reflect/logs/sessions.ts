import { groupBy } from "../../../system/group-by.ts";
import { shortHash } from "../../../system/hash.ts";
import type { CheckVerdict } from "./patterns/false-success.ts";
import type { PatternHit } from "./patterns/tally.ts";
import type { Remark, SessionSummary } from "./scan-types.ts";
import type { ThreadSummary } from "./thread.ts";

export interface LoggedSession {
  summary: SessionSummary;
  /** When each of its actions was first used. */
  actionTimes: number[];
  /** One for each pattern that the session shows. */
  hits: PatternHit[];
  latent: PatternHit[];
  remarks: Remark[];
  ending: CheckVerdict["ending"];
}

/** Makes one session of the threads that share a name. Oldest first, without those that the window does not touch. */
export function joinSessions(threads: readonly ThreadSummary[]): LoggedSession[] {
  const aliases = new Map<string, string>();
  const mainName = (name: string): string => {
    const alias = aliases.get(name);
    return alias === undefined ? name : mainName(alias);
  };
  // Where two logs disagree on a session's name, the older one is taken last, and wins.
  for (const { names } of threads.toSorted((a, b) => b.startedAt - a.startedAt)) {
    const [first = "", ...others] = names.map(mainName);
    for (const other of others) if (other !== first) aliases.set(other, first);
  }

  const families = groupBy(threads, ({ names }) => mainName(names[0] ?? ""));
  return [...families]
    .filter(([, family]) => family.some(({ lastAt }) => lastAt > 0))
    .map(([id, family]) => sessionOf(id, family))
    .sort((a, b) => a.summary.startedAt - b.summary.startedAt);
}

function sessionOf(id: string, family: readonly ThreadSummary[]): LoggedSession {
  // A failure that a resume or the parent went on to fix is not how the session ended.
  const verdicts = family.flatMap(({ verdict }) => verdict ?? []);
  const last = verdicts.sort((a, b) => a.at - b.at).at(-1);
  const testsPassedAt = Math.max(...family.map((thread) => thread.testsPassedAt));
  const neverFixed = family.flatMap(({ redTests }) => redTests).filter(({ at }) => at >= testsPassedAt);
  const threads = family.toSorted((a, b) => a.startedAt - b.startedAt);
  const actions = new Map<string, number>();
  for (const [name, at] of family.flatMap((thread) => [...thread.actions]).sort(([, a], [, b]) => a - b)) {
    if (!actions.has(name)) actions.set(name, at);
  }
  // Copied history has the same times and words.
  const remarks = new Map(
    threads
      .flatMap((thread) => thread.remarks)
      .map((remark) => [shortHash(`${id} ${remark.at} ${remark.said}`), remark]),
  );
  return {
    summary: {
      id,
      agent: family[0]?.agent ?? "",
      startedAt: Math.min(...family.map(({ startedAt }) => startedAt)),
      lastAt: Math.max(...family.map(({ lastAt }) => lastAt)),
      names: [...new Set(family.flatMap(({ names }) => names))],
      cwd: threads.find(({ cwd }) => cwd)?.cwd,
      task: threads.find(({ task }) => task)?.task ?? "",
      actions: [...actions.keys()].join("\n"),
    },
    actionTimes: [...actions.values()],
    latent: merged(family.flatMap(({ latent }) => latent)),
    remarks: [...remarks].map(([key, remark]) => ({ ...remark, id: key, session: id })),
    hits: merged([...family.flatMap(({ hits }) => hits), ...neverFixed, ...(last?.falseSuccess ?? [])]),
    ending: last?.ending,
  };
}

/** The earliest hit of a pattern speaks for the others. Copied history has the same times, and adds nothing. */
function merged(hits: PatternHit[]): PatternHit[] {
  const byPattern = new Map<string, PatternHit>();
  for (const hit of hits.sort((a, b) => a.at - b.at)) {
    const first = byPattern.get(hit.pattern);
    if (first) {
      const known = new Set(first.times);
      first.times = first.times.concat(hit.times.filter((time) => !known.has(time)));
    } else byPattern.set(hit.pattern, hit);
  }
  return [...byPattern.values()];
}
