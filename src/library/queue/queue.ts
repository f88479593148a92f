import type { QueuePlan } from "../../command/request.ts";
import type { Observer } from "../../engine/drive.ts";
import type { IssueNote } from "../../engine/events.ts";
import { Lock } from "../../engine/records/lock.ts";
import type { RunState } from "../../engine/records/state.ts";
import type { IssueResult, Result } from "../../engine/views/result.ts";
import { messageOf } from "../../system/errors.ts";
import { sha256 } from "../../system/hash.ts";
import { refuseNesting } from "../../system/nesting.ts";
import { interruptible } from "../../system/run-process.ts";
import { oneLine } from "../../system/text.ts";
import { type ListedIssue, readIssue } from "../../workspace/github/issues.ts";
import { referenceTo } from "../../workspace/github/references.ts";
import { knownSecrets } from "../../workspace/known-secrets.ts";
import type { Inheritance } from "../../workspace/workspace.ts";
import { type Launch, launchOf } from "../launch.ts";
import { prepareResume } from "../resume.ts";
import { EarlierWork, type IssueRun, isDriven, runsByIssue } from "./earlier-work.ts";
import { newQueue, type QueueResult, saveResult } from "./queue-records.ts";
import { SharedBudget } from "./shared-budget.ts";
import { Tally } from "./tally.ts";

/** The terminal, or a program. */
export interface QueueFrontEnd {
  signal: AbortSignal;
  /** Has one run driven to its end. The row names it, if it is an earlier one. */
  watch(launch: Launch, row: IssueResult): Promise<unknown>;
  /** Comes before each run's first entry, among other times. */
  onProgress?(result: QueueResult): void;
}

/** Then the fault is in the login, the network or the agent, and the next issue would only pay for it again. */
const MAX_FAILURES_IN_A_ROW = 3;

/** Gives each issue its turn. What was done before is found in the runs and on GitHub, so a kill loses nothing. */
export async function workThrough(given: QueuePlan, frontEnd: QueueFrontEnd): Promise<Result & QueueResult> {
  refuseNesting();
  const plan = { ...given, issues: inTurns(given) };
  const records = newQueue(plan.each.project);
  const lock = await Lock.take(records);
  const over = new AbortController();
  const tally = new Tally(plan, records.run);
  const signal = AbortSignal.any([frontEnd.signal, lock.stopRequest(over.signal)]);
  function report(): void {
    const result = tally.result(false);
    saveResult(records, result);
    frontEnd.onProgress?.(result);
  }
  try {
    report();
    await new Queue(plan, tally, { ...frontEnd, signal, report }).run();
    // One that is over has a final status.
    return tally.result(true) as Result & QueueResult;
  } finally {
    over.abort();
    try {
      saveResult(records, tally.result(true));
    } finally {
      lock.release();
    }
  }
}

/**
 * An issue that is too hard would take the whole budget every night, so it falls behind the others each time that a
 * limit ends its run again. The first time, it may only have had what others left.
 */
function inTurns({ issues, each }: QueuePlan): QueuePlan["issues"] {
  const runsOf = runsByIssue(each.project);
  return issues
    .map((issue) => ({ issue, place: Math.max(1, runsOf(issue.url).at(-1)?.timesExhausted ?? 0) }))
    .sort((one, other) => one.place - other.place)
    .map(({ issue }) => issue);
}

/** A run that is to be started or resumed. */
interface Turn {
  launch: Launch;
  before?: RunState;
}

class Queue {
  private readonly budget: SharedBudget;
  /** Forgotten after each run, which may have taken hours. */
  private earlier: EarlierWork | undefined;
  /** That of the first new run, whatever the person does to their files meanwhile. */
  private start: Inheritance | undefined;
  private hasWorked = false;

  constructor(
    private readonly plan: QueuePlan,
    private readonly tally: Tally,
    private readonly frontEnd: QueueFrontEnd & { report(): void },
  ) {
    this.budget = new SharedBudget({ ...plan.each.loop.limits, ...plan.each.limits, ...plan.each.config.limits });
    this.start = plan.each.inherited;
  }

  async run(): Promise<void> {
    const { tally } = this;
    const { signal, report } = this.frontEnd;
    let failures = 0;
    for (const [index, row] of tally.rows.entries()) {
      const issue = this.plan.issues[index];
      if (issue && !signal.aborted) await this.takeTurn(issue, row);
      if (row.status === "stopped" || (signal.aborted && tally.rows.some(({ status }) => status === "waiting"))) {
        tally.cut = { status: "stopped", reason: "pawl was told to stop." };
      }
      if (row.status !== "skipped") failures = row.status === "failed" ? failures + 1 : 0;
      if (failures >= MAX_FAILURES_IN_A_ROW) tally.cut = { status: "failed", reason: `${failures} failed in a row.` };
      if (tally.cut && tally.cut.status !== "exhausted") return;
      if (row.run) report();
    }
  }

  private async takeTurn(issue: ListedIssue, row: IssueResult): Promise<void> {
    const { signal } = this.frontEnd;
    const fail = (error: unknown): void => {
      if (signal.aborted) return;
      Object.assign(row, {
        status: "failed",
        reason: oneLine(messageOf(error), 600),
        next: [],
      } satisfies Partial<IssueResult>);
    };
    const turn = await interruptible(signal, () => this.decide(issue, row)).catch(fail);
    if (!turn || signal.aborted) return;
    try {
      await this.drive(turn, row);
    } catch (error) {
      if (!turn.before) Object.assign(row, { run: null, branch: null });
      fail(error);
      // Such as a check that cannot run. It is no fault of this issue, so no other would start either.
      if (!turn.before) this.tally.cut = { status: "failed", reason: "A run could not start." };
      if (!this.hasWorked && (!turn.before || this.plan.isSingle)) throw error;
    }
  }

  /** None for an issue that needs no run now. Its row then says why. */
  private async decide(listed: ListedIssue, row: IssueResult): Promise<Turn | undefined> {
    const { each, repository, objectiveOf, fixed } = this.plan;
    const skip = (reason: string, more: Partial<IssueResult> = {}): undefined =>
      void Object.assign(row, { status: "skipped", reason, ...more } satisfies Partial<IssueResult>);
    this.earlier ??= await EarlierWork.find(each.project, repository);
    const runs = this.earlier.runsOf(listed.url);
    const reference = referenceTo(listed, repository);
    const pullRequest = this.earlier.openPullRequest(reference, runs);
    if (pullRequest) return skip("It has a pull request.", { pullRequest });
    const driven = runs.find(isDriven)?.records.run;
    if (driven) return skip(`Run ${driven} is at work on it.`);
    if (runs.length === 0 && this.isOutOfBudget(row)) return undefined;

    const issue = await readIssue(each.project.root, listed);
    if (!issue.isOpen) return skip("It is closed.");
    const objective = objectiveOf(issue);
    const job = sha256(JSON.stringify([objective, settingsOf(fixed)]), 16);
    const title = (await knownSecrets(each.project, each.config)).mask(issue.title);
    const note: IssueNote = { number: issue.number, url: issue.url, title, reference, job };
    const usable = runs.filter(({ wasConfined, state }) => wasConfined || !each.pr || state.offer?.url);
    const run = await this.earlier.runOfJob(note, usable);
    if (run) this.tally.show(row, run.state);
    if (run?.state.offer?.url) return skip("Its pull request was closed or merged, and it has not changed since.");
    const isDone = run?.state.ending?.status === "done";
    if (isDone && !each.pr) return skip("An earlier run has done it.");
    if (!isDone && this.isOutOfBudget(row)) return undefined;
    if (run) return this.resumption(run);
    const allowance = this.budget.allowanceFor();
    return { launch: launchOf({ ...each, objective, issue: note, allowance, inherited: this.start }) };
  }

  private async resumption({ records, state }: IssueRun): Promise<Turn> {
    const { amendments, each } = this.plan;
    const turn = { allowance: this.budget.allowanceToGoOn(state), pr: each.pr ?? null };
    return { launch: await prepareResume(records, amendments, undefined, turn), before: state };
  }

  private isOutOfBudget(row: IssueResult): boolean {
    const reason = this.budget.exhaustion;
    if (!reason) return false;
    this.tally.cut = { status: "exhausted", reason };
    Object.assign(row, { status: "waiting", reason, next: [] } satisfies Partial<IssueResult>);
    return true;
  }

  private async drive({ launch, before }: Turn, row: IssueResult): Promise<void> {
    const { tally } = this;
    const { signal, watch, report } = this.frontEnd;
    let [isShown, hasCalled] = [false, false];
    const start = async (observer: Observer): Promise<RunState> => {
      const onEntry: Observer["onEntry"] = (entry, state) => {
        if (!isShown) {
          isShown = true;
          tally.show(row, state, true);
          report();
        }
        hasCalled ||= entry.type === "call-started";
        observer.onEntry(entry, state);
      };
      const state = await launch.start({ ...observer, signal: AbortSignal.any([observer.signal, signal]), onEntry });
      if (hasCalled) row.usage = this.budget.charge(state, before);
      tally.show(row, state);
      // The run's own limit is a figure that the person never gave.
      if (row.status === "exhausted") row.reason = this.budget.exhaustion ?? row.reason;
      tally.addEffort(state, before);
      const { origin } = state.manifest;
      if (origin && !before) this.start ??= inheritanceOf(origin);
      return state;
    };
    await watch({ ...launch, start }, row);
    this.hasWorked = true;
    if (isShown) this.earlier = undefined;
  }
}

function inheritanceOf({ base, chain, head, ownRepository }: Inheritance): Inheritance {
  return { base, chain, head, ownRepository };
}

/** The same in whatever order the options were given. */
function settingsOf(options: object): [string, unknown][] {
  return Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .sort(([one], [other]) => one.localeCompare(other));
}
