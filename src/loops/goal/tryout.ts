import type { Ratchet, Run } from "../../api.ts";
import type { AppSetting } from "../../app/setting.ts";
import { type AppSummary, appHighlights, appReport, summaryOf } from "../../app/summary.ts";
import { type AppUse, testerRole, useApp } from "../../app/tester.ts";
import type { Untried } from "../../app/untried.ts";
import { AppVersion } from "../../app/version.ts";
import { followUp } from "../../judging/follow-up.ts";
import { afterRound, blockingCases, type Case, unresolvedCases } from "../../judging/ledger.ts";
import { publishFindings, savedFindings, tellFindings } from "../../judging/publication.ts";
import { headingOf, proofOf } from "../../ratchet/finding.ts";
import { listSome } from "../../system/text.ts";

const SCOPE =
  "That is the objective of a change just made to this app. Try it, and what it may have broken. A fault that has nothing to do with it is `minor`.";

/** Holds the running app against the objective, for `--start`. */
export class Tryout {
  summary: AppSummary = null;
  /** For the run's summary. */
  highlights: string[] = [];
  private untriedByTree = new Map<string, Untried[]>();
  /** The commit that the tester last used. */
  private tested: string;

  private constructor(
    private readonly run: Run,
    private readonly ratchet: Ratchet,
    private readonly setting: AppSetting,
    private ledger: Case[],
  ) {
    this.tested = ratchet.checkpoint.commit;
  }

  static async open(run: Run, ratchet: Ratchet, setting: AppSetting): Promise<Tryout> {
    const tryout = new Tryout(run, ratchet, setting, await savedFindings(run));
    tryout.publish();
    return tryout;
  }

  /** For a draft, whose findings are not this one's unless it is kept. */
  fork(draft: Ratchet): Tryout {
    const { run, setting, ledger, summary, tested, untriedByTree } = this;
    return Object.assign(new Tryout(run, draft, setting, ledger), { summary, tested, untriedByTree });
  }

  goOnFrom(other: Tryout): void {
    ({ ledger: this.ledger, summary: this.summary, tested: this.tested } = other);
    this.publish();
  }

  /** For the next builder. */
  get findings(): Case[] {
    return unresolvedCases(this.ledger);
  }

  /** Of the checkpoint. */
  get untried(): Untried[] {
    return this.untriedByTree.get(this.ratchet.checkpoint.tree) ?? [];
  }

  /** What is missing from the checkpoint, cheapest first: the app's start and the repros, then `read`, then the tester. */
  async findMissing(key: string, read: () => Promise<string[]>): Promise<string[]> {
    const { run, ratchet } = this;
    const { checkpoint, rules } = ratchet;
    const app = await AppVersion.open(run, `${key}/app`, this.setting, checkpoint);
    if (!app.hasStarted) return describe(this.record(`${key}/started`, this.ledger, app));
    const earlier = await followUp(run, key, this.ledger, { from: this.tested, to: checkpoint.commit }, app.repros);
    const proven = this.record(`${key}/started`, earlier.ledger, app).filter(proofOf);
    const missing = proven.length > 0 ? describe(proven) : await read();
    if (missing.length > 0) return missing;

    const use = await useApp(run, `${key}/tester`, app, {
      description: `${run.objective}\n\n${SCOPE}`,
      criteria: [{ id: "objective", text: "The objective is met." }],
      answers: [],
      hasChecks: rules.checks.length > 0,
      earlier,
    });
    this.tested = checkpoint.commit;
    this.untriedByTree.set(checkpoint.tree, use.untried);
    const isConfirmed = (known: Case): boolean => use.hasAnswered && earlier.confirmedBy(use.fixed)(known);
    return describe(this.record(`${key}/used`, this.ledger, app, use, isConfirmed));
  }

  /** Returns the findings that stand in the way. */
  private record(
    key: string,
    ledger: Case[],
    app: AppVersion,
    use?: AppUse,
    isConfirmed?: (known: Case) => boolean,
  ): Case[] {
    const before = this.ledger;
    const isFixed = (known: Case): boolean => known.critic !== testerRole.name || (isConfirmed?.(known) ?? false);
    this.ledger = afterRound(ledger, [...app.findings, ...(use?.findings ?? [])], isFixed);
    this.summary = summaryOf(app, use);
    const changed = this.ledger.filter(({ state }, index) => state !== before[index]?.state);
    tellFindings(this.run, key, [], changed);
    this.publish();
    return blockingCases(this.ledger, "major");
  }

  private publish(): void {
    const { run, summary } = this;
    run.fields.app = summary;
    publishFindings(run, this.ledger);
    this.highlights = [...appHighlights(summary), ...run.highlights];
    run.highlights = this.highlights;
    run.details = [appReport(summary), run.details].filter(Boolean).join("\n\n");
  }
}

function describe(blocking: readonly Case[]): string[] {
  return blocking.length > 0 ? [`The app has faults in use: ${listSome(blocking.map(headingOf), 3)}`] : [];
}
