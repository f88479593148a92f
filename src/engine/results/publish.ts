import type { Standing } from "../../checks/standing.ts";
import { PawlError } from "../../system/errors.ts";
import { keepingBack } from "../../system/kept-back.ts";
import type { Secrets } from "../../system/redact.ts";
import { listSome, oneLine } from "../../system/text.ts";
import { commitAll, findOwnBranch, personsHead, planHeadMove, requireBranchName } from "../../workspace/commits.ts";
import { type FirstCommit, planFirstCommit } from "../../workspace/first-commit.ts";
import type { Range } from "../../workspace/history.ts";
import type { Hooks } from "../../workspace/hooks.ts";
import { knownSecrets } from "../../workspace/known-secrets.ts";
import { currentBranch, gitAsPerson, requireIdentity } from "../../workspace/person.ts";
import {
  type Destination,
  describeUnpushed,
  type Footing,
  findDestination,
  openPullRequest,
  type Unpushed,
  unpushedCommits,
} from "../../workspace/pull-request.ts";
import { commitsOf, type PlannedCommit, rebase, rebaseEach, uncommittedFiles } from "../../workspace/rebase.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Lock } from "../records/lock.ts";
import type { Records } from "../records/records.ts";
import { keptBackFrom } from "../sandbox.ts";
import { type ApplyResult, rangeForFiles, unappliedRange, writeFiles } from "./apply.ts";
import { type EarlierRun, earlierRunsOf, lastHeldBy, tellEarlierRuns } from "./earlier-runs.ts";
import { type HeldRun, whileHolding } from "./locked-run.ts";
import { inPersonsRepository } from "./persons-repository.ts";
import { Receipts } from "./receipts.ts";
import { type Refusal, type Surroundings, Vetting, type Waivers } from "./vetting.ts";
import { branchName, commitMessageOf, pullRequestBody } from "./wording.ts";

/** With neither a branch nor a pull request, one commit on the person's own branch. */
export interface PublishOptions extends Waivers {
  squash?: boolean;
  /** `true` for a name made from the objective. */
  branch?: string | boolean;
  pr?: boolean;
  message?: string;
  /** In place of the person's HEAD, for a pull request. */
  onto?: Footing;
}

interface Publication extends ApplyResult {
  /** Those of the conflicts that were uncommitted when the run began, and are so still. */
  uncommitted?: string[];
  commit?: string;
  commits?: number;
  branch?: string;
  pullRequest?: string;
  /** The person's own commits that go along with a push. */
  unpushed?: Unpushed[];
  /** On the commit, where its files are not those that the run checked. */
  checks?: Standing;
}

export type PublishResult = Publication & (Refusal | { refused?: undefined });

/** Commits that have passed the person's hooks, and are yet to be made on `head`. */
interface Plan {
  head: string;
  commits: PlannedCommit[];
  /** The last one's files, as the run's changes give them and as the hooks have left them. */
  trees: Range;
  hooks: Hooks;
}

const NOTHING: ApplyResult = { changed: [], deleted: [], overwritten: [], conflicts: [] };

/** Makes a run's changes, and nothing else, into commits of the person's own on their HEAD. */
export function publishRun(
  records: Records,
  options: PublishOptions,
  surroundings: Surroundings,
  lock?: Lock,
): Promise<PublishResult> {
  async function publishHeld(held: HeldRun): Promise<PublishResult> {
    await requireIdentity(records.project.root);
    const workspace = await inPersonsRepository(held, surroundings.tell);
    return keepingBack(keptBackFrom(held.state.manifest), () =>
      publish({ ...held, workspace }, options, surroundings),
    ).finally(() => workspace.removeSpareWorktrees());
  }
  return whileHolding(records, publishHeld, { own: lock });
}

async function publish(held: HeldRun, options: PublishOptions, surroundings: Surroundings): Promise<PublishResult> {
  const { records, state, workspace } = held;
  const { history, origin, project } = workspace;
  const { head, first } = await footingOf(workspace, options);
  const destination = options.pr ? await findDestination(project.root, options.onto?.branch) : undefined;
  const range = await uncommittedRange(held, head);
  const { tree, conflicts } = await rebase(history, origin, range, head);
  const uncommitted = await uncommittedFiles(history, origin, head);
  if (!tree) return { ...NOTHING, conflicts, uncommitted: uncommitted.filter((path) => conflicts.includes(path)) };

  const runs = [...(await earlierRunsIn(held, range)), held];
  const objectives = runs.map((run) => run.state.manifest.objective).join("\n");
  const secrets = (await knownSecrets(project, state.manifest.config)).withThoseOf(objectives);
  const whole = { tree, message: options.message ?? commitMessageOf(runs, secrets) };
  const title = oneLine(secrets.mask(whole.message).trim().split("\n")[0] ?? "");
  const named = typeof options.branch === "string" ? options.branch : branchName(title, records.run);
  const branch = options.branch !== undefined || destination ? named : undefined;
  if (branch !== undefined) await requireBranchName(workspace, branch);
  // The subject of an issue's round is a cut of its objective, and no title.
  const isOneCommit = branch === undefined || options.squash || runs.some((run) => run.state.manifest.issue);
  const rounds = isOneCommit ? [] : await rebaseEach(history, origin, range, head);
  const masked = rounds.map((round) => ({ ...round, message: secrets.maskLogs(round.message) }));
  const drafts = rounds.at(-1)?.tree === tree ? masked : [whole];
  const unpushed = destination && (await nameUnpushed(destination, head, secrets, surroundings));

  const vetting = new Vetting(held, secrets, options, surroundings);
  const early = await (first ? vetting.scan(first.empty, [first, ...drafts]) : vetting.scan(head, drafts));
  if (early) return { ...NOTHING, unpushed, ...early };
  const hooks = await vetting.hooksFor(branch ?? (await currentBranch(project.root)));
  const commits = await hooks.beforeCommits(head, drafts);
  const final = commits.at(-1)?.tree;
  if (!final) return NOTHING;
  const existing = branch === undefined ? undefined : await findOwnBranch(workspace, branch, head, commits);
  // A hook may have added to them, and a branch that is there already is pushed as it is.
  const leaving = existing ? await commitsOf(history, { from: head, to: existing }) : commits;
  const refusal = (leaving === drafts ? undefined : await vetting.scan(head, leaving)) ?? (await vetting.check(final));
  if (refusal) return { ...NOTHING, unpushed, ...refusal };

  surroundings.signal.throwIfAborted();
  const staged = (await first?.make()) ?? [];
  if (staged.length > 0) return { ...NOTHING, conflicts: staged };
  if (first) surroundings.tell(describeFirstCommit(first));
  const plan = { head, commits, trees: { from: tree, to: final }, hooks };
  const made =
    branch === undefined ? await commitOnHead(held, plan) : await commitOnBranch(held, plan, branch, existing);
  if (!made.commit) return made;
  const complaint = existing ? undefined : await hooks.afterCommits(made.commit);
  if (complaint) surroundings.tell(complaint);
  const changes = await history.changes(head, final);
  const changed = changes.map(({ path }) => path);
  const deleted = changes.flatMap(({ path, after }) => (after ? [] : path));
  const result = { ...made, changed, deleted, commits: commits.length, checks: vetting.checks };
  if (!destination || branch === undefined) return result;

  await hooks.beforePush(made.commit, destination.remote);
  const body = pullRequestBody(runs, { uncommitted, note: await vetting.noteOn(final), secrets });
  const url = await openPullRequest(destination, branch, { title, body });
  held.record({ type: "pull-request", status: "done", url, reason: `Opened ${url}` });
  return { ...result, unpushed, pullRequest: url };
}

/** Those whose work is part of what is to be committed. */
async function earlierRunsIn(held: HeldRun, { from }: Range): Promise<EarlierRun[]> {
  const earlier = earlierRunsOf(held);
  const isBehind = await Promise.all(earlier.map(({ commit }) => held.workspace.history.holds(from, commit)));
  return earlier.filter((_, index) => !isBehind[index]);
}

/** The commit to build on. Where the person has committed no file yet, that is one of the files that the run began with. */
async function footingOf(
  workspace: Workspace,
  { pr, onto }: PublishOptions,
): Promise<{ head: string; first?: FirstCommit }> {
  if (onto) return { head: onto.commit };
  const theirs = await personsHead(workspace.project.root);
  // Files that the person has never committed are not pushed for them.
  const first = pr ? undefined : await planFirstCommit(workspace, theirs);
  const head = first?.commit ?? theirs;
  if (head) return { head, first };
  const hint = "Commit and push the files that the run started from, or use --squash or --branch.";
  throw new PawlError("usage", "Your branch has no commit yet for a pull request to build on.", hint);
}

function describeFirstCommit({ commit, paths }: FirstCommit): string {
  const files =
    paths.length > 0 ? `the files that the run started from: ${oneLine(listSome(paths, 20), 1000)}` : "no file";
  return `Your branch now begins with commit ${commit.slice(0, 7)}, which holds ${files}.`;
}

/** On the person's own branch, with the same change in their index and files. */
async function commitOnHead(held: HeldRun, { head, commits, trees, hooks }: Plan): Promise<Publication> {
  // First, because signing may fail.
  const tip = await commitAll(held.records.project.root, head, commits);
  await hooks.beforeMovingBranch(head, head, tip);
  const { conflicts, make } = await planHeadMove(held.workspace, { from: head, to: tip }, "pawl apply --squash");
  if (conflicts.length > 0) return { ...NOTHING, conflicts };
  const written = await writeFiles(held, [await rangeForFiles(held), trees], { parent: head, tip, conclude: make });
  return written.conflicts.length > 0 ? written : { ...written, commit: tip };
}

async function commitOnBranch(
  held: HeldRun,
  { head, commits, hooks }: Plan,
  branch: string,
  existing: string | undefined,
): Promise<Publication> {
  const { records, branch: work, receipts, record } = held;
  const { root } = records.project;
  const tip = existing ?? (await commitAll(root, head, commits));
  if (!existing) {
    await hooks.beforeMovingBranch(head, undefined, tip);
    const { applied, branched } = work;
    const receipt = { applied, branched, changed: [], overwritten: [], commits: { parent: head, tip, branch } };
    await receipts.issue(receipt, async () => void (await gitAsPerson(root, ["branch", "--no-track", branch, tip])));
  }
  record({ type: "run-applied", commit: work.checkpoint, branch });
  await tellEarlierRuns(held, { ...work, branched: work.checkpoint });
  return { ...NOTHING, commit: tip, branch };
}

async function nameUnpushed(
  destination: Destination,
  head: string,
  secrets: Secrets,
  { tell }: Surroundings,
): Promise<Unpushed[]> {
  const unpushed = secrets.maskData(await unpushedCommits(destination, head));
  if (unpushed.length > 0) tell(describeUnpushed(destination, unpushed));
  return unpushed;
}

/** All of the run and its chain, unless `head` holds an earlier run, or the part that was applied before a resume. */
async function uncommittedRange(held: HeldRun, head: string): Promise<Range> {
  const { workspace, branch: work } = held;
  const { history } = workspace;
  const isCommitted = async (records: Records): Promise<boolean> => {
    const made = new Receipts(records).all().findLast(({ receipt }) => receipt.commits?.branch === undefined);
    const tip = made?.receipt.commits?.tip;
    return tip !== undefined && history.holds(head, tip);
  };
  const from = await lastHeldBy(held, head, ({ records }) => isCommitted(records));
  const rest = unappliedRange(work, from);
  const { tree, conflicts } = await rebase(history, work.origin, { from, to: work.applied ?? from }, head);
  if (!tree && conflicts.length === 0) return rest;
  // A hook may have rewritten what was committed, which then conflicts with the run's own wording of it.
  return {
    from: conflicts.length > 0 && (await isCommitted(held.records)) ? (work.applied ?? from) : from,
    to: rest.to,
  };
}
