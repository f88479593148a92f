import { posix } from "node:path";
import type { CheckResult } from "../checks/check.ts";
import type { Delivery } from "../engine/calls/caller.ts";
import type { Role } from "../engine/calls/role.ts";
import type { Outcome, Steering } from "../engine/events.ts";
import type { Run } from "../engine/run.ts";
import { type Finding, headingOf, worstFirst } from "../evidence/finding.ts";
import { describeExit } from "../system/process.ts";
import { clip, oneLine } from "../system/text.ts";
import type { Snapshot } from "../workspace/history.ts";
import prompt from "./builder.md";
import { Progress } from "./progress.ts";
import type { Attempt, Ratchet } from "./ratchet.ts";

interface BuilderFacts {
  objective: string;
  context: string;
  findings: { heading: string; quote: string; fix: string }[];
  protect: string[];
  unprotect: string[];
  lessons: string;
  notes: string[];
  checks: { command: string; failure: string }[];
  allowFailing: string[];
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
  findings?: Finding[];
  /** Files to start from in place of the checkpoint's, made from it and not checked yet. */
  from?: Snapshot;
  /** What pawl does to the builder's work before that is guarded and checked. */
  finish?(work: Snapshot): Promise<Snapshot>;
}

const MAX_NOTES = 5;
const MAX_MISSING = 10;
export const FINDINGS_A_ROUND = 20;
const MAX_FAILURE_LENGTH = 8000;

/** Has a fresh builder try for a round, with all that it needs to know and no more, and puts its work to the ratchet. */
export class Builder {
  private readonly progress: Progress;
  private notes: string[] = [];
  private heeded = 0;
  private last: (Attempt & { delivery: Delivery }) | undefined;

  constructor(
    private readonly run: Run,
    private readonly ratchet: Ratchet,
  ) {
    this.progress = new Progress(ratchet.checkpoint.tree);
  }

  /** `stalled`, once the rounds have stopped leading anywhere. */
  get stall(): Outcome | undefined {
    return this.progress.stall;
  }

  /** What the latest builder did, and what became of it. */
  get latest(): Attempt & { delivery: Delivery } {
    if (!this.last) throw new Error("Nothing has been built yet.");
    return this.last;
  }

  heed({ notes, unprotect }: Steering): void {
    this.notes = [...this.notes, ...notes].slice(-MAX_NOTES);
    this.ratchet.unprotect(unprotect);
    this.progress.startAfresh();
    this.heeded++;
  }

  /** For one of several builders: heeds what it has not heard yet of all that the person has said. */
  catchUp(heard: readonly Steering[]): void {
    for (const steering of heard.slice(this.heeded)) this.heed(steering);
  }

  /** Resolves to `blocked` if the builder gave up. What it did until then is kept or rolled back all the same. */
  async build(round: number, assignment: Assignment): Promise<Outcome | undefined> {
    const { run, ratchet } = this;
    const key = `round/${round}`;
    const message = `${oneLine(assignment.objective, 60)}\n\nRound ${round} of pawl run ${run.charter.run}.`;
    const { missing = [], findings = [], from = ratchet.checkpoint, finish } = assignment;
    const delivery = await run.build(`${key}/build`, builderRole, this.facts(assignment), from, message);
    const attempt = await ratchet.attempt(key, { ...delivery.work, ...(await finish?.(delivery.work)) });
    this.last = { ...attempt, delivery };
    const failures = [...ratchet.standing.failures, ...missing, ...findings.map(({ title }) => title)];
    this.progress.record(round, delivery, attempt, failures);

    const reason = blockedReason(delivery.reply);
    if (reason === undefined) return undefined;
    const obstacles = (await ratchet.obstacles(key, reason, attempt)).map((path) => this.fromWorkingFolder(path));
    const resumeWith = obstacles.length > 0 ? obstacles.flatMap((path) => ["--unprotect", path]) : undefined;
    return { status: "blocked", reason: `The builder gave up: ${reason}`, resumeWith };
  }

  private facts({ objective, context = "", missing = [], findings = [] }: Assignment): BuilderFacts {
    const { ratchet, last, progress } = this;
    const failing = ratchet.failing();
    const share = Math.floor(MAX_FAILURE_LENGTH / Math.max(1, failing.length));
    const broken = ratchet
      .failing(last?.results)
      .find(({ command, excerpt }) => !failing.some((now) => now.command === command && now.excerpt === excerpt));
    return {
      objective,
      context,
      findings: worstFirst(findings)
        .slice(0, FINDINGS_A_ROUND)
        .map((finding) => ({ ...finding, heading: headingOf(finding) })),
      protect: ratchet.measure.protect.map((glob) => this.fromWorkingFolder(glob)),
      unprotect: ratchet.measure.unprotect.map((glob) => this.fromWorkingFolder(glob)),
      lessons: this.run.charter.lessons,
      notes: this.notes,
      checks: ratchet.results.map((result) => ({
        command: result.command,
        failure: failing.includes(result) ? failureOf(result, share) : "",
      })),
      allowFailing: ratchet.rules.allowFailing,
      missing: missing.slice(0, MAX_MISSING).map((item) => oneLine(item, 600)),
      attempts: progress.notes,
      rolledBack:
        last?.verdict === "rolled-back"
          ? { commit: last.commit.slice(0, 12), failure: broken ? failureOf(broken, 2000) : "" }
          : null,
      isStuck: progress.isStuck,
    };
  }

  private fromWorkingFolder(path: string): string {
    return path.startsWith("**/") ? path : posix.relative(`/${this.run.origin.subfolder}`, `/${path}`);
  }
}

/** The reason on a last line `BLOCKED: reason`, however it is marked up. The word anywhere else means nothing. */
export function blockedReason(reply: string): string | undefined {
  const reason = /^[\s*_`]*BLOCKED[*_`]*:(.*)$/.exec(reply.trimEnd().split(/\r?\n/).at(-1) ?? "")?.[1];
  return reason === undefined ? undefined : oneLine(reason, 1000).replace(/^[*_` ]+|[*_`]+$/g, "") || "no reason given";
}

export function failureOf({ excerpt, exit }: CheckResult, maxLength: number): string {
  return `${clip(excerpt.trimEnd(), maxLength)}\n(${describeExit(exit)})`.trimStart();
}
