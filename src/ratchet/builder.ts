import { posix } from "node:path";
import { failsAsWhole } from "../checks/check.ts";
import { describeFailure } from "../checks/describe.ts";
import type { Delivery } from "../engine/calls/calls.ts";
import type { Role } from "../engine/calls/role.ts";
import type { Outcome, Steering } from "../engine/events.ts";
import type { Run } from "../engine/run.ts";
import { listSome, oneLine } from "../system/text.ts";
import type { Snapshot } from "../workspace/history.ts";
import type { Acceptance, Attempt, Candidate } from "./attempt.ts";
import prompt from "./builder.md";
import { FINDINGS_A_ROUND, headingOf, type LocatedFinding, proofOf, type ReproRun, worstFirst } from "./finding.ts";
import { Progress } from "./progress.ts";
import type { Ratchet } from "./ratchet.ts";
import { amendTask, obstaclesTask } from "./tasks.ts";
import { UnkeptWork } from "./unkept-work.ts";

interface BuilderFacts {
  objective: string;
  context: string;
  findings: { heading: string; quote: string; fix: string; repro: string; reproRun: ReproRun | null }[];
  protect: string[];
  unprotect: string[];
  lessons: string;
  notes: string[];
  checks: { command: string; failure: string }[];
  allowFailing: string[];
  oldFailures: string;
  hasReferee: boolean;
  isOnDetour: boolean;
  missing: string[];
  attempts: string[];
  rolledBack: { commit: string; failure: string } | null;
  isStuck: boolean;
}

export const builderRole: Role<BuilderFacts> = { name: "builder", access: "write", prompt };

/** What a builder is to do in one round. */
export interface Assignment {
  objective: string;
  /** Markdown that follows the objective. The loop bounds it, and fences what others wrote. */
  context?: string;
  /** What a reviewer has found wanting in the checkpoint, in a sentence each. */
  missing?: string[];
  /** The same, tied to quotes. The builder is given the worst. */
  findings?: LocatedFinding[];
  /** Files to start from in place of the checkpoint's, made from it and not checked yet. */
  from?: Snapshot;
  /** In place of the agent that plays the builder. The loop lists `{ ...builderRole, agent }` among its roles. */
  agent?: string;
  /** Starts the lines that tell of the attempt. By default the builder's name, if it has one. */
  label?: string;
  /** In place of `run.heard`, where rounds overlap: those add to it at moments that a replay would not repeat. */
  heard?: readonly Steering[];
  /** What pawl does to the builder's work before that is guarded and checked. */
  finish?(work: Snapshot): Promise<Snapshot>;
  /** Has the last word on work that the checks have accepted. */
  accept?(candidate: Candidate, delivery: Delivery): Promise<Acceptance>;
}

const MAX_NOTES = 5;
const MAX_MISSING = 10;
const MAX_NAMES = 20;
const MAX_FAILURE_LENGTH = 8000;

/** Has a fresh builder try for a round, with all that it needs to know and no more, and puts its work to the ratchet. */
export class Builder {
  private progress: Progress;
  private heard: readonly Steering[] = [];
  private unkept = new UnkeptWork();
  private needsLeave: Outcome | undefined;
  private last: (Attempt & { delivery: Delivery }) | undefined;

  constructor(
    private readonly run: Run,
    private readonly ratchet: Ratchet,
    /** For one of several builders of the same round. */
    private readonly name?: string,
  ) {
    this.progress = new Progress(ratchet.checkpoint.tree);
  }

  /** One of several builders for the next round. It knows what this one does, and works on `draft`. */
  fork(draft: Ratchet, name: string): Builder {
    const builder = new Builder(this.run, draft, name);
    builder.goOnFrom(this);
    return builder;
  }

  /** Takes the other's rounds for its own. */
  goOnFrom(other: Builder): void {
    this.progress = other.progress.copy();
    this.unkept = other.unkept.copy();
    ({ heard: this.heard, needsLeave: this.needsLeave, last: this.last } = other);
  }

  /** `stalled`, once the rounds have stopped leading anywhere, or `blocked`, if finished work needs the person's leave. */
  get stall(): Outcome | undefined {
    return this.needsLeave ?? this.progress.stall;
  }

  /** Whether the next round goes on with work that waited for the person's leave, and so calls nobody. */
  get needsNoCall(): boolean {
    const { heard } = this.run;
    const lifted = heard.flatMap(({ unprotect }) => unprotect);
    return !this.hasNewNotes(heard) && this.unkept.copy().release(lifted) !== undefined;
  }

  /** What the latest builder did, and what became of it. */
  get latest(): Attempt & { delivery: Delivery } {
    if (!this.last) throw new Error("Nothing has been built yet.");
    return this.last;
  }

  /** Resolves to `blocked` if the builder gave up. Either way its work is kept or rolled back, and `latest` tells which. */
  async build(round: number, assignment: Assignment): Promise<Outcome | undefined> {
    const { run, ratchet, name } = this;
    const key = name === undefined ? `round/${round}` : `round/${round}/${name}`;
    run.listen(`round/${round}`);
    const heard = assignment.heard ?? run.heard;
    const hasNewNotes = this.hasNewNotes(heard);
    this.heed(heard);
    const { missing = [], findings = [], label = name, accept } = assignment;
    const delivery = await this.deliver(key, round, assignment, hasNewNotes);
    const purpose = {
      objective: this.briefForReferee(assignment),
      asksLeave: delivery.blocked !== undefined,
      accept: accept && ((candidate: Candidate) => accept(candidate, delivery)),
    };
    const attempt = await ratchet.attempt(key, delivery.work, label, purpose);
    this.last = { ...attempt, delivery };
    const failures = [...ratchet.standing.failures, ...missing, ...findings.map(({ title }) => title)];
    this.progress.record(round, delivery, attempt, failures);
    this.unkept.record(delivery, attempt);
    this.needsLeave = await this.leaveNeeded(key);

    const reason = delivery.blocked;
    if (reason === undefined) return undefined;
    const input = { measure: ratchet.measure, reason, tried: this.unkept.held?.paths ?? [] };
    const resumeWith = this.unprotectFlags(await run.step(`${key}/obstacles`, obstaclesTask, input));
    return { status: "blocked", reason: `The builder gave up: ${reason}`, resumeWith };
  }

  /** Work that has only waited for the person's leave is not built again, unless they have also said something. */
  private async deliver(key: string, round: number, assignment: Assignment, hasNewNotes: boolean): Promise<Delivery> {
    const { run, ratchet, unkept } = this;
    const { checkpoint, measure } = ratchet;
    const released = unkept.release(measure.unprotect);
    const unkeptStart = released?.work ?? unkept.detour;
    let delivery = released;
    if (!delivery || hasNewNotes) {
      const message = `${oneLine(assignment.objective, 72)}\n\nRound ${round} of pawl run ${run.id}.`;
      const from = assignment.from ?? unkeptStart ?? checkpoint;
      const role = { ...builderRole, agent: assignment.agent };
      const built = await ratchet.build(`${key}/build`, role, this.facts(assignment), from, message);
      delivery = { ...built, work: { ...built.work, ...(await assignment.finish?.(built.work)) } };
    } else run.tell(`${key}/released`, "info", "The work that was waiting for your leave goes on, with no new call.");
    if (!unkeptStart) return delivery;

    // Every commit of the run's branch is one that was kept.
    const { commit, tree } = delivery.work;
    const onTop = await run.step(`${key}/on-top`, amendTask, {
      snapshot: { commit, tree },
      parent: checkpoint,
      edits: [],
    });
    return { ...delivery, work: { ...delivery.work, ...onTop } };
  }

  private async leaveNeeded(key: string): Promise<Outcome | undefined> {
    const { held } = this.unkept;
    if (
      !held?.isOnlyWay ||
      (await this.ratchet.failingWithin(`${key}/held`, held.delivery.work.commit, 1)).length > 0
    ) {
      return undefined;
    }
    const paths = held.paths.map((path) => this.fromWorkingFolder(path));
    const reason = `The work needs a change that only you can allow, to ${listSome(paths)}.`;
    const ref = await this.ratchet.setAside(`${key}/held`, held.delivery.work.commit);
    return { status: "blocked", reason, hint: `It waits as ${ref}.`, resumeWith: this.unprotectFlags(held.paths) };
  }

  private unprotectFlags(paths: string[]): string[] | undefined {
    return paths.length > 0 ? paths.flatMap((path) => ["--unprotect", this.fromWorkingFolder(path)]) : undefined;
  }

  private briefForReferee({ objective, findings = [], missing = [] }: Assignment): string {
    const asked = [
      ...worstFirst(findings)
        .slice(0, FINDINGS_A_ROUND)
        .map((finding) => `A reviewer found: ${headingOf(finding)}. ${finding.fix}`),
      ...missing.slice(0, MAX_MISSING).map((item) => `A reviewer found missing: ${item}`),
      ...this.notes.map((note) => `The person has added: ${note}`),
    ];
    return [objective, ...asked.map((line) => oneLine(line, 800))].join("\n\n");
  }

  private get notes(): string[] {
    return this.heard.flatMap(({ notes }) => notes).slice(-MAX_NOTES);
  }

  private hasNewNotes(heard: readonly Steering[]): boolean {
    return heard.slice(this.heard.length).some(({ notes }) => notes.length > 0);
  }

  private heed(heard: readonly Steering[]): void {
    if (heard.length > this.heard.length) this.progress.startAfresh();
    this.heard = [...heard];
    this.ratchet.unprotect(heard.flatMap(({ unprotect }) => unprotect));
  }

  private facts({ objective, context = "", missing = [], findings = [] }: Assignment): BuilderFacts {
    const { ratchet, last, progress } = this;
    const { detour } = this.unkept;
    const results = detour?.results ?? ratchet.results;
    const failing = ratchet.failing(results);
    const share = Math.floor(MAX_FAILURE_LENGTH / Math.max(1, failing.length));
    const broken = [...ratchet.failing(last?.results), ...(last?.results.filter(failsAsWhole) ?? [])].find(
      ({ command, excerpt }) => !results.some((now) => now.command === command && now.excerpt === excerpt),
    );
    return {
      objective,
      context,
      findings: worstFirst(findings)
        .slice(0, FINDINGS_A_ROUND)
        .map((finding) => ({ ...finding, heading: headingOf(finding), ...reproOf(finding) })),
      protect: ratchet.measure.protect.map((glob) => this.fromWorkingFolder(glob)),
      unprotect: ratchet.measure.unprotect.map((glob) => this.fromWorkingFolder(glob)),
      lessons: this.run.lessons,
      notes: this.notes,
      checks: results.map((result) => ({
        command: result.command,
        failure: failing.includes(result) ? describeFailure(result, share) : "",
      })),
      allowFailing: ratchet.rules.allowFailing.slice(0, MAX_NAMES),
      oldFailures: oneLine(listSome(ratchet.oldFailures.names, MAX_NAMES), 2000),
      hasReferee: ratchet.rules.referee !== false,
      isOnDetour: detour !== undefined,
      missing: missing.slice(0, MAX_MISSING).map((item) => oneLine(item, 600)),
      attempts: progress.notes,
      rolledBack:
        last?.verdict === "rolled-back" && !detour
          ? { commit: last.commit.slice(0, 12), failure: broken ? describeFailure(broken, 2000) : "" }
          : null,
      isStuck: progress.isStuck,
    };
  }

  private fromWorkingFolder(path: string): string {
    return path.startsWith("**/") ? path : posix.relative(`/${this.run.origin.subfolder}`, `/${path}`);
  }
}

/** A repro that has failed to show its fault would only mislead. One that pawl has not run is still a lead. */
function reproOf(finding: LocatedFinding): { repro: string; reproRun: ReproRun | null } {
  const isUseful = finding.reproduced || finding.reproRuns?.before.outcome === "not-run";
  return { repro: isUseful ? finding.repro : "", reproRun: proofOf(finding) ?? null };
}
