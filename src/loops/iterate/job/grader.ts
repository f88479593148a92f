import type { Ratchet, Run } from "../../../api.ts";
import { afterScoring } from "../../../app/findings.ts";
import { type AppSummary, summaryOf } from "../../../app/summary.ts";
import { type AppUse, useApp } from "../../../app/tester.ts";
import { AppVersion } from "../../../app/version.ts";
import { type FollowUp, followUp } from "../../../judging/follow-up.ts";
import { afterRound, type Case, isReportedBy } from "../../../judging/ledger.ts";
import { merged, score, scorerRole } from "../../../judging/scorer.ts";
import { fillTemplate } from "../../../system/template.ts";
import { diffTask } from "../diff.ts";
import subject from "./grading.md";
import { criteriaOf, descriptionOf, type Grade, missesOf, numbered, observedOf } from "./grading.ts";
import { questionOnStart, questionsOnTests } from "./questions.ts";
import { asSentence, type Round } from "./round.ts";
import type { JobSpec } from "./spec.ts";
import { isTesterDue, observedOfTester, testerBriefOf } from "./testing.ts";

/** What is known of a commit before any model has seen it. */
interface Groundwork {
  app: AppVersion;
  earlier: FollowUp;
}

const MAX_DIFF_LENGTH = 48_000;

/** Has one requirement's change scored and tried, and not the unfinished whole. It follows the findings over the rounds. */
export class Grader {
  /** As the latest round found it. */
  app: AppSummary = null;
  /** The same files are never scored twice: asking until the answer changes is not verifying. */
  private readonly grades = new Map<string, Grade>();
  /** The commit that the ledger is true of. */
  private graded: string;
  private appAtStart: AppVersion | undefined;

  constructor(
    private readonly run: Run,
    private readonly spec: JobSpec,
    private readonly start: Pick<Ratchet, "checkpoint" | "results">,
    private readonly draft: Ratchet,
    /** Its own findings, and those that earlier work has handed on. */
    public ledger: Case[],
  ) {
    this.graded = start.checkpoint.commit;
  }

  /** Of the draft's checkpoint, if that has been scored. */
  get current(): Grade | undefined {
    return this.grades.get(this.draft.checkpoint.tree);
  }

  /** After the last requirement, an app has no excuse not to start. */
  async grade(key: string, isLast: boolean): Promise<Pick<Round, "scoring" | "faults">> {
    const { run, spec } = this;
    const { checkpoint } = this.draft;
    const app = await AppVersion.open(run, `${key}/app`, spec.startup, checkpoint, this.start.checkpoint.commit);
    this.app = summaryOf(app);
    const [fault] = app.findings;
    if (fault && (isLast || !(await this.failedAtStart(key)))) {
      this.ledger = afterRound(this.ledger, [fault], ({ critic }) => critic === "pawl");
      return { scoring: null, faults: [asSentence(fault.title)] };
    }

    const earlier = await followUp(run, key, this.ledger, { from: this.graded, to: checkpoint.commit }, app.repros);
    const ground = { app, earlier };
    const grade = await this.tried(key, ground, this.current ?? (await this.score(`${key}/score`, ground)));
    if (!this.current)
      run.report(key, { type: "scored", label: spec.label, commit: checkpoint.commit, score: grade.score });
    this.grades.set(checkpoint.tree, grade);
    this.ledger = this.ledgerAfter(earlier, grade);
    this.graded = checkpoint.commit;
    this.app = summaryOf(app, grade.use);
    return { scoring: grade, faults: missesOf(spec.bar, grade, this.ledger) };
  }

  private async failedAtStart(key: string): Promise<boolean> {
    this.appAtStart ??= await AppVersion.open(this.run, `${key}/app-before`, this.spec.startup, this.start.checkpoint);
    return this.appAtStart.findings.length > 0;
  }

  /** The grade with the tester's word, where that is due. */
  private async tried(key: string, ground: Groundwork, read: Grade): Promise<Grade> {
    const { run, spec, draft } = this;
    const { app, earlier } = ground;
    const hasTested = [...this.grades.values()].some(({ use }) => use);
    if (read.use || !app.hasStarted || !isTesterDue(spec, read, this.ledgerAfter(earlier, read), hasTested))
      return read;
    const use = await useApp(run, `${key}/tester`, app, { ...testerBriefOf(spec, read, draft.rules), earlier });
    const used = { ...read, use };
    const wouldLand = missesOf(spec.bar, used, this.ledgerAfter(earlier, used)).length === 0;
    if (!wouldLand || !use.findings.some(({ isVerified }) => isVerified)) return used;
    // A fault that the tester takes lightly may still break a criterion.
    const second = await this.score(`${key}/rescore`, ground, use);
    return { ...used, ...merged([...read.criteria, ...read.questions], [read, second]) };
  }

  private async score(key: string, { app, earlier }: Groundwork, use?: AppUse): Promise<Grade> {
    const { run, draft, start } = this;
    const { brief, bar, allowFailing } = this.spec;
    const range = { from: start.checkpoint.commit, to: draft.checkpoint.commit };
    const diff = await run.read(`${key}/diff`, diffTask, { ...range, maxLength: MAX_DIFF_LENGTH });
    const criteria = criteriaOf(brief, { ...bar, rubric: app.rubric(bar.rubric) });
    // A check that may stay red as a whole, such as a linter's, is no requirement's test.
    const after = draft.results.filter(({ command }) => !draft.rules.allowFailing.includes(command));
    const onTests = questionsOnTests(brief, { before: start.results, after }, allowFailing);
    const questions = numbered("other-work-", [...app.findings.map(questionOnStart), ...onTests], bar);
    const asked = earlier.asked.filter((known) => isReportedBy(scorerRole, known));
    const hasApp = app.hasStarted;
    const scorerBrief = {
      description: descriptionOf(brief),
      rubric: [...criteria, ...questions],
      observed: [...observedOf(draft), ...app.observed, ...observedOfTester(earlier.ledger), ...(use?.observed ?? [])],
      subject: fillTemplate(subject, { diff, hasApp }),
      hasApp,
      // At first, what has changed since is the very diff that is scored.
      earlier: { asked, change: this.graded === range.from ? "" : earlier.change },
    };
    return { ...(await score(run, key, draft.checkpoint, scorerBrief, app.repros)), criteria, questions };
  }

  private ledgerAfter(earlier: FollowUp, grade: Grade): Case[] {
    // Nobody was told to supply what other work left out, so a change nearby is no sign that somebody has.
    const isOthersOmission = (known: Case): boolean => known.quote.trim() === "" && !isOwn(known, this.spec.brief.id);
    return afterScoring(earlier, { scoring: grade, use: grade.use }, isOthersOmission);
  }
}

/** One that the run has not recorded yet is about the work at hand. */
export function isOwn({ scoring }: Case, requirement: string): boolean {
  return (scoring?.requirement ?? requirement) === requirement;
}
