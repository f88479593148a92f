import type { Ratchet, Run, Snapshot, Task } from "../../api.ts";
import { describeFailure } from "../../checks/describe.ts";
import { describeRegression, newFailures, regressions } from "../../checks/regressions.ts";
import { hasGained } from "../../checks/standing.ts";
import { markDone } from "../../requirements/read.ts";
import type { Source } from "../../requirements/requirement.ts";
import { listSome, oneLine } from "../../system/text.ts";
import { type Merge, merge, withoutMarkers } from "../../workspace/merge.ts";
import { diffTask } from "./grading.ts";

/** Work that was good alone, and does not go with what was merged before it. */
export interface Clash {
  from: string;
  to: string;
  reason: string;
  /** The output of a check that fails on the two together. */
  failure: string;
}

/** A clash as a builder is given it. */
export interface Rework extends Pick<Clash, "reason" | "failure"> {
  /** The trunk, with all of the work that merges. */
  from: Snapshot;
  range: string;
  /** The rest of the work. */
  diff: string;
}

interface Landing {
  draft: Ratchet;
  /** Where the draft left the trunk. */
  start: Snapshot;
  /** Of the requirements that it delivers. */
  ids: string[];
  message: string;
  mustHold: boolean;
}

const MAX_CONFLICT_DIFF = 16_000;

/** Where delivered requirements come together, one commit each. The run's branch follows as the checks vouch for them. */
export class Trunk {
  readonly tip: Ratchet;
  /** Landed while the checks fail no less than before. They may be red for work to come, or for this. */
  private unconfirmed: string[] = [];

  constructor(
    private readonly run: Run,
    readonly branch: Ratchet,
    private readonly prd: Omit<Source, "text">,
  ) {
    this.tip = branch.fork("trunk");
  }

  /** Resolves to the ids that are now done, or to why the work cannot land. */
  async land(key: string, landing: Landing): Promise<string[] | Clash> {
    const { run, tip } = this;
    const { draft, start, message, mustHold } = landing;
    const clash = (reason: string, failure = ""): Clash => ({
      from: start.commit,
      to: draft.checkpoint.commit,
      reason,
      failure,
    });
    const merged = tip.checkpoint.commit === start.commit ? draft : await this.merged(key, draft, clash);
    if ("reason" in merged) return merged;
    if (mustHold && !merged.standing.holds) return clash(`these still fail: ${listSome(merged.standing.failures)}`);

    this.unconfirmed.push(...landing.ids);
    const isConfirmed = merged.standing.holds || hasGained(tip.results, merged.results, tip.rules.allowFailing);
    const ids = isConfirmed ? this.unconfirmed.splice(0) : [];
    const input = { work: merged.checkpoint.commit, parent: tip.checkpoint, prd: this.prd, ids, message };
    await tip.seal(`${key}/land`, await run.step(`${key}/land`, landTask, input), merged);
    if (isConfirmed) await this.branch.moveTo(`${key}/branch`, tip);
    return ids;
  }

  async reworkOf(key: string, { from, to, reason, failure }: Clash): Promise<Rework> {
    const { run, tip } = this;
    const { commit, tree, conflicts } = await run.step(`${key}/merge`, mergeTask, { onto: tip.checkpoint, commit: to });
    const diff = await run.read(`${key}/diff`, diffTask, { from, to, paths: conflicts, maxLength: MAX_CONFLICT_DIFF });
    return {
      from: { commit, tree },
      range: `${from.slice(0, 12)} ${to.slice(0, 12)}`,
      diff: diff.text,
      reason,
      failure,
    };
  }

  /** The two together, held against the tests of each. */
  private async merged(
    key: string,
    draft: Ratchet,
    clash: (reason: string, failure?: string) => Clash,
  ): Promise<Ratchet | Clash> {
    const { run, tip } = this;
    const input = { onto: tip.checkpoint, commit: draft.checkpoint.commit };
    const { conflicts, ...snapshot } = await run.step(`${key}/merge`, mergeTask, input);
    if (conflicts.length > 0) return clash(`the two conflict in ${oneLine(listSome(conflicts), 600)}`);

    const merged = tip.fork("merged");
    const { results, broke, undone } = await merged.attempt(`${key}/merged`, { ...snapshot, changed: [], dropped: [] });
    const { allowFailing } = tip.rules;
    const faults = new Set([
      ...broke,
      ...regressions(draft.results, results, allowFailing).map(describeRegression),
      ...newFailures(tip.results, results, allowFailing).map((name) => `"${name}" fails`),
      ...undone.map(({ path, offence }) => `${path} ${offence}`),
    ]);
    if (faults.size === 0) return merged;
    const [broken] = merged.failing(results);
    return clash(
      `each passes alone, but together ${oneLine(listSome([...faults], 3), 600)}`,
      broken && describeFailure(broken, 4000),
    );
  }
}

const mergeTask: Task<{ onto: Snapshot; commit: string }, Merge> = {
  name: "merge",
  run: ({ onto, commit }, { workspace }) =>
    merge(workspace.history, onto, commit, "Merge work that was built in parallel"),
};

export const markersTask: Task<{ parent: Snapshot; work: Snapshot }, Merge> = {
  name: "conflict-markers",
  run: ({ parent, work }, { workspace }) => withoutMarkers(workspace.history, parent, work),
};

/** The work's files as one commit. The task file is the parent's with the ticks, whatever the work made of it. */
const landTask: Task<
  { work: string; parent: Snapshot; prd: Omit<Source, "text">; ids: string[]; message: string },
  Snapshot
> = {
  name: "land",
  async run({ work, parent, prd, ids, message }, { workspace: { history } }) {
    const file = (await history.files(parent.commit)).get(prd.path);
    const [text] = (await history.texts([file])).values();
    const entry = file && text !== undefined && (await history.store(markDone({ ...prd, text }, ids), file.mode));
    const tree = await history.editedTree(work, entry ? [{ path: prd.path, entry }] : []);
    return tree === parent.tree ? parent : history.commit(tree, parent.commit, message);
  },
};
