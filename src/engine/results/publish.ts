import { existsSync, readFileSync } from "node:fs";
import { redact } from "../../system/redact.ts";
import { clip, escaped, oneLine } from "../../system/text.ts";
import type { Application } from "../../workspace/apply.ts";
import { commitOnBranch, commitOnHead, personsHead } from "../../workspace/commits.ts";
import type { Range } from "../../workspace/history.ts";
import { findDestination, openPullRequest } from "../../workspace/pull-request.ts";
import { rebase, rebaseEach, uncommittedFiles } from "../../workspace/rebase.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Ending, Entry } from "../events.ts";
import type { Records } from "../records/records.ts";
import { type Branch, type RunState, stateOf } from "../records/state.ts";
import { reportOf } from "../views/report.ts";
import { recordApplied, unappliedRange } from "./apply.ts";
import { whileHolding } from "./locked-run.ts";

/** With neither a branch nor a pull request, one commit on the person's own branch. */
export interface PublishOptions {
  squash?: boolean;
  /** `true` for a name made from the objective. */
  branch?: string | boolean;
  pr?: boolean;
  message?: string;
}

export interface PublishResult extends Application {
  /** Those of the conflicts that were uncommitted when the run began, and are so still. */
  uncommitted?: string[];
  commit?: string;
  commits?: number;
  branch?: string;
  pullRequest?: string;
}

/** GitHub takes 65,536 characters. */
const MAX_BODY_LENGTH = 60_000;
const INTERRUPTED: Ending = { status: "stopped", reason: "The run was interrupted.", resumeWith: [], fields: {} };

/** Makes a run's changes, and nothing else, into commits of the person's own on their HEAD. */
export function publishRun(records: Records, wishes: PublishOptions): Promise<PublishResult> {
  return whileHolding(records, async (work, workspace, journal) => {
    const { history, origin } = workspace;
    const state = stateOf(journal.entries, records.run);
    const head = await personsHead(workspace);
    const destination = wishes.pr ? await findDestination(records.project.root) : undefined;
    const range = await uncommittedRange(workspace, work, head);
    const { tree, changed, conflicts } = await rebase(history, origin, range, head);
    const uncommitted = await uncommittedFiles(history, origin, head);
    if (!tree) return { changed, conflicts, uncommitted: uncommitted.filter((path) => conflicts.includes(path)) };

    const whole = { tree, message: wishes.message ?? (await commitMessageOf(state)) };
    if (wishes.branch === undefined && !destination) {
      const made = await commitOnHead(workspace, head, whole, { ofCommit: range, ofFiles: unappliedRange(work) });
      if (!made.commit) return { ...made, changed: [] };
      recordApplied(journal, work);
      return { ...made, changed, commits: 1 };
    }

    const rounds = wishes.squash ? [] : await rebaseEach(history, origin, range, head);
    const drafts = rounds.at(-1)?.tree === tree ? rounds : [whole];
    const title = oneLine(whole.message.trim().split("\n")[0] ?? "");
    const branch = typeof wishes.branch === "string" ? wishes.branch : branchName(title, records.run);
    const commit = await commitOnBranch(workspace, head, drafts, branch);
    recordApplied(journal, work, branch);
    const made = { changed, conflicts, commit, commits: drafts.length, branch };
    if (!destination) return made;
    const body = await bodyOf(records, state, journal.entries, uncommitted);
    return { ...made, pullRequest: await openPullRequest(destination, branch, { title, body }) };
  });
}

/** All of the run, unless `head` holds the part that was applied before a resume. */
async function uncommittedRange({ history }: Workspace, work: Branch, head: string): Promise<Range> {
  const rest = unappliedRange(work);
  const from = work.origin.base.commit;
  const { tree, conflicts } = await rebase(history, work.origin, { from, to: rest.from }, head);
  return tree || conflicts.length > 0 ? { from, to: rest.to } : rest;
}

async function commitMessageOf({ manifest, ending = INTERRUPTED }: RunState): Promise<string> {
  const [firstLine = ""] = manifest.objective.trim().split("\n");
  const subject = oneLine(firstLine.replace(/^#+\s*/, ""), 72) || `pawl ${manifest.loop}`;
  const outcome = `${ending.status}: ${oneLine(ending.reason, 500)}`;
  return redact(`${subject}\n\npawl ${manifest.loop}, ${outcome}\n\nPawl-Run: ${manifest.run}`);
}

/** `pawl/accept-iso-dates-417k2` */
function branchName(title: string, run: string): string {
  const words = title.toLowerCase().match(/[a-z\d]{1,20}/g) ?? [];
  return `pawl/${[...words.slice(0, 5), run.slice(-5)].join("-")}`;
}

/** The report. A loop's own sections quote files, so they go if one that is uncommitted is named anywhere. */
async function bodyOf(records: Records, state: RunState, entries: Entry[], uncommitted: string[]): Promise<string> {
  const report = state.ending && existsSync(records.report) ? readFileSync(records.report, "utf8") : undefined;
  const isNamed = (path: string): boolean => [path, escaped(path)].some((name) => report?.includes(name));
  const { branch, ending = INTERRUPTED } = state;
  const asItEnded = { ...state, ending, branch: branch && { ...branch, applied: undefined, branched: undefined } };
  const body = report === undefined || uncommitted.some(isNamed) ? reportOf(asItEnded, entries, "") : report;
  return clip(await redact(body), MAX_BODY_LENGTH);
}
