import type { Ratchet, Run } from "../../api.ts";
import { afterScoring } from "../../app/findings.ts";
import type { AppSetting } from "../../app/setting.ts";
import { type AppSummary, summaryOf } from "../../app/summary.ts";
import { type AppUse, isNear, observedOfLedger, testerRole, useApp } from "../../app/tester.ts";
import { AppVersion } from "../../app/version.ts";
import { describeStanding } from "../../checks/describe.ts";
import { carryOver } from "../../judging/carry-over.ts";
import { type FollowUp, followUp } from "../../judging/follow-up.ts";
import { blockingCases, type Case, isReportedBy, openCases } from "../../judging/ledger.ts";
import type { Repros } from "../../judging/repros.ts";
import type { Criterion } from "../../judging/rubric.ts";
import { merged, type Scoring, score, scorerRole, vetoesOf } from "../../judging/scorer.ts";
import { isAtLeast, proofOf, type Severity } from "../../ratchet/finding.ts";
import { listSome, oneLine } from "../../system/text.ts";
import type { Skipped } from "../../workspace/material.ts";
import { Audit } from "./audit.ts";

/** What a version is held to. */
export interface Standard {
  /** What the app should do. */
  description: string;
  rubric: Criterion[];
  target: number;
  startup: AppSetting | null;
  /** A run from before there was a choice has none. */
  failOn?: Severity;
  isDeep: boolean;
}

/** A commit as pawl, the scorers and the tester have found it. */
export interface ScoredVersion {
  commit: string;
  rubric: Criterion[];
  /** The lowest of its `scorings`. */
  score: number;
  scorings: number[];
  scoring: Scoring;
  /** Failing tests, and an app that does not start: what pawl has seen for itself. */
  faults: number;
  /** Whether red checks, a required criterion or a critical finding are among its vetoes. */
  isUnfit: boolean;
  /** Why it is not done, whatever its score. */
  vetoes: string[];
  ledger: Case[];
  repros: Repros;
  skipped: Skipped[];
  app: AppSummary;
  /** It is done, unless something is untried. */
  passes: boolean;
  /** As it stood before the tester's new findings, where the version that it was built from has those faults too. */
  beforeUse?: ScoredVersion;
  /** How many of the tester's new repros pass on that version. */
  regressions: number;
}

type Earlier = Pick<ScoredVersion, "commit" | "ledger">;

/** What is known of a commit before any model has seen it. */
interface Groundwork {
  ratchet: Ratchet;
  app: AppVersion;
  rubric: Criterion[];
  earlier: FollowUp;
}

/** Starts and scores the checkpoints of a run. */
export class Assessor {
  private readonly audit: Audit | undefined;
  /** The same files are never scored again: with a noisy scorer, asking often enough would pass anything. */
  private readonly known = new Map<string, ScoredVersion>();
  private hasTested = false;

  constructor(
    private readonly run: Run,
    private readonly standard: Standard,
  ) {
    this.audit = standard.isDeep ? new Audit(run) : undefined;
  }

  /** `from` is the version that this one was built from. */
  async assess(key: string, ratchet: Ratchet, from: Earlier): Promise<ScoredVersion> {
    const identity = JSON.stringify([ratchet.checkpoint.tree, ratchet.standing.holds]);
    const version = this.known.get(identity) ?? (await this.assessAfresh(key, ratchet, from));
    this.known.set(identity, version);
    return version;
  }

  /** Holds against `best` the faults that it shares with a version that was rolled back, so that no proof is lost. */
  async carryOver(key: string, best: ScoredVersion, rolledBack: ScoredVersion): Promise<void> {
    const before = best.ledger;
    best.ledger = await carryOver(this.run, key, best, rolledBack.ledger);
    const news = blockingCases(best.ledger, this.standard.failOn ?? "critical").filter(
      (known) => !before.includes(known),
    );
    best.vetoes = [...new Set([...best.vetoes, ...news.map(vetoOf)])];
    best.isUnfit ||= news.some(({ severity }) => severity === "critical");
  }

  private async assessAfresh(key: string, ratchet: Ratchet, from: Earlier): Promise<ScoredVersion> {
    const { run } = this;
    const { description, startup } = this.standard;
    const { checkpoint } = ratchet;
    const app = await AppVersion.open(run, `${key}/app`, startup, checkpoint, from.commit);
    const rubric = app.rubric(this.standard.rubric);
    const earlier = await followUp(run, key, from.ledger, { from: from.commit, to: checkpoint.commit }, app.repros);
    const ground = { ratchet, app, rubric, earlier };

    const first = await this.score(`${key}/score`, ground, { isFull: false });
    const read = this.versionOf(ground, [first]);
    const brief = { description, criteria: rubric, answers: first.answers, hasChecks: ratchet.rules.checks.length > 0 };
    const use = this.isTesterDue(ground, read, from)
      ? await useApp(run, `${key}/tester`, app, { ...brief, earlier })
      : undefined;
    this.hasTested ||= use !== undefined;
    const used = this.versionOf(ground, [first], use);
    const hasNews = use?.findings.some(({ isVerified }) => isVerified) ?? false;
    if (!used.passes && !hasNews) return used;

    const why = used.passes ? "so a second has to confirm it" : "so a second is told what the tester has found";
    run.tell(`${key}/confirm`, "info", `A first scoring gives ${first.score}, ${why}.`);
    const second = await this.score(`${key}/confirm`, ground, { isFull: used.passes, use });
    const version = this.versionOf(ground, [first, second], use);
    if (!use || !hasNews || version.passes || from.commit === checkpoint.commit) return version;
    const serious = use.findings.filter(({ severity }) => isAtLeast(severity, "major"));
    const before = await app.repros.recheck(from.commit, serious);
    const regressions = before.filter((finding) => proofOf(finding)?.outcome === "passes").length;
    return { ...version, regressions, beforeUse: regressions === 0 ? read : undefined };
  }

  /** First when the reading is near its target, and from then on only when nothing but its word is wanting. */
  private isTesterDue({ app, ratchet, rubric }: Groundwork, read: ScoredVersion, from: Earlier): boolean {
    const { target, failOn = "critical" } = this.standard;
    if (!app.hasStarted || !ratchet.standing.holds || !isNear(read.score, target)) return false;
    const hasTested = this.hasTested || from.ledger.some((known) => isReportedBy(testerRole, known));
    const awaitsTester = (known: Case): boolean => isReportedBy(testerRole, known) && !proofOf(known);
    const isOtherwiseDone =
      read.score >= target &&
      vetoesOf(rubric, { ...read.scoring, findings: [] }).length === 0 &&
      blockingCases(read.ledger, failOn).every(awaitsTester);
    return !hasTested || isOtherwiseDone;
  }

  private score(
    key: string,
    { ratchet, app, rubric, earlier }: Groundwork,
    { isFull, use }: { isFull: boolean; use?: AppUse },
  ): Promise<Scoring> {
    const { checkpoint, standing, rules } = ratchet;
    const failing = standing.holds ? "" : ` Failing: ${listSome(standing.failures)}`;
    const checked = `${listSome(rules.checks.map(({ command }) => command))}: ${describeStanding(standing)}.${failing}`;
    const observed = [
      ...(standing.checks.total > 0 ? [checked] : []),
      ...app.observed,
      ...observedOfLedger(earlier.ledger),
      ...(use?.observed ?? []),
    ];
    const brief = {
      description: this.standard.description,
      rubric,
      observed: observed.map((fact) => oneLine(fact, 1000)),
      subject: "",
      hasApp: app.hasStarted,
      earlier: { ...earlier, asked: earlier.asked.filter((known) => isReportedBy(scorerRole, known)) },
    };
    return this.audit
      ? this.audit.pass(key, checkpoint, brief, { isFull, repros: app.repros })
      : score(this.run, key, checkpoint, brief, app.repros);
  }

  private versionOf({ ratchet, app, rubric, earlier }: Groundwork, scorings: Scoring[], use?: AppUse): ScoredVersion {
    const { target, failOn = "critical" } = this.standard;
    const { checkpoint, standing } = ratchet;
    const scoring = merged(rubric, scorings);
    const ledger = afterScoring(earlier, { faults: app.findings, scoring, use });
    const blocking = blockingCases(ledger, failOn);
    const grave = [
      ...(standing.holds ? [] : [`the checks do not hold: ${listSome(standing.failures, 3)}`]),
      ...vetoesOf(rubric, { ...scoring, findings: blocking }),
    ];
    const lesser = openCases(blocking).filter(({ severity }) => severity !== "critical");
    const vetoes = [...grave, ...lesser.map(vetoOf)];
    const scores = scorings.map((one) => one.score);
    const lowest = Math.min(...scores);
    return {
      commit: checkpoint.commit,
      rubric,
      score: lowest,
      scorings: scores,
      scoring,
      faults: standing.failures.length + app.findings.length,
      isUnfit: grave.length > 0,
      vetoes,
      ledger,
      repros: app.repros,
      skipped: this.audit?.skipped ?? [],
      app: summaryOf(app, use),
      passes: lowest >= target && vetoes.length === 0,
      regressions: 0,
    };
  }
}

function vetoOf({ severity, title }: Case): string {
  return `a ${severity} finding is open: ${title}`;
}
