import { HTTPException } from "hono/http-exception";
import { spelledOut } from "../../system/text.ts";
import { personsBase } from "../../workspace/chain.ts";
import type { BoundedDiff } from "../../workspace/diff.ts";
import type { Range } from "../../workspace/history.ts";
import type { DiffView } from "../views.ts";
import { idOf } from "./attachments.ts";
import type { OpenRun } from "./cache.ts";
import { historyOf } from "./history.ts";
import { diffWithMoves, type Selection } from "./patch.ts";
import { savedFindings } from "./saved-findings.ts";
import { candidateDiff } from "./skill.ts";

/** Two commits, as git is to resolve them. */
type Comparison = Range & Selection;

/**
 * A diff by its name: `all` for what `pawl apply` would bring, a commit of the run, `edit-…` for what a builder did to
 * a file that was ruled on, `fix-F1` for what fixed a finding, or `candidate-ID` and `draft-ID` for a skill's versions.
 */
export async function diffOf(run: OpenRun, name: string): Promise<DiffView> {
  const diff = /^(candidate|draft)-/.test(name) ? await candidateDiff(run, name) : await diffOfCommits(run, name);
  if (!diff) throw new HTTPException(404, { message: `Run ${run.records.run} has made no such change.` });
  return { patch: spelledOut(diff.text), omissions: diff.omissions };
}

async function diffOfCommits(run: OpenRun, name: string): Promise<BoundedDiff | undefined> {
  const comparison = comparisonOf(run, name);
  if (!comparison) return undefined;
  const history = historyOf(run);
  const [from, to] = await Promise.all(
    [comparison.from, comparison.to].map((end) => history?.resolve(`${end}^{commit}`)),
  );
  if (!history || !from || !to)
    throw new HTTPException(404, { message: "Git no longer holds this change: the run has been cleaned." });
  return diffWithMoves(history, { from, to }, comparison);
}

function comparisonOf({ records, state: { branch }, timeline }: OpenRun, name: string): Comparison | undefined {
  if (!branch) return undefined;
  const [kind, id, file] = name.split("-");
  switch (kind) {
    case "all":
      return { from: personsBase(branch.origin).commit, to: branch.checkpoint };
    case "edit": {
      const attempt = timeline.attempts[Number(id) - 1];
      if (!attempt) return undefined;
      const { commit, verdict } = attempt.entry;
      // The attempt's own commit no longer holds what was put back.
      const from = verdict === "unchanged" ? commit : `${commit}^`;
      return { from, to: attempt.work ?? commit, isWanted: (path) => idOf(path) === file };
    }
    case "fix": {
      const finding = savedFindings(records)?.find((one) => one.id === id);
      return finding?.change && { ...finding.change, leading: finding.file };
    }
    default:
      return timeline.commits.has(name) ? { from: `${name}^`, to: name } : undefined;
  }
}
