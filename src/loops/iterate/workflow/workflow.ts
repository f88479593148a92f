import DEFAULT_WORKFLOW from "./default.md";
import { parseDocument, printDocument, type Step, type WorkflowDocument } from "./document.ts";
import {
  type EditOnTrial,
  parseLedger,
  type StepEvidence,
  type WorkflowLedger,
  type WorkflowProblem,
} from "./ledger.ts";

/** The texts of `workflow.md` and `workflow.json`; none for a file that does not exist. */
export interface WorkflowFiles {
  document: string | null;
  ledger: string | null;
}

const MAX_HISTORY = 200;
const MAX_DISCARDED = 10;

/** The steps by which a requirement is built, with what is known of each. It touches no file. */
export class Workflow {
  readonly ledger: WorkflowLedger;
  private readonly document: WorkflowDocument;
  private readonly asRead: { text: string; printed: string };
  private unannounced: string[] = [];

  /** `path` is that of `workflow.md`, for messages. */
  constructor(path: string, files: WorkflowFiles) {
    const text = files.document ?? DEFAULT_WORKFLOW;
    this.document = parseDocument(path, text);
    this.ledger = parseLedger(ledgerBeside(path), files.ledger);
    // What the person has rewritten since is theirs, and no longer pawl's to revert or to ask about.
    this.ledger.trials = this.ledger.trials.filter(({ name, after }) => this.step(name)?.text === after?.text);
    this.ledger.waiting = this.ledger.waiting.filter(({ step }) => !this.steps.some(({ text }) => text === step.text));
    this.asRead = { text, printed: this.print() };
  }

  get steps(): readonly Step[] {
    return this.document.steps;
  }

  /** Steps that have been removed on trial, and may yet come back. */
  get leftOut(): Step[] {
    return this.ledger.trials.flatMap(({ before, after }) => (before && !after ? before : []));
  }

  /** `workflow.md` stays exactly as it was written until its steps change. */
  get files(): { document: string; ledger: string } {
    const known = [...this.steps, ...this.ledger.trials.flatMap(({ before }) => before ?? [])];
    const evidence = this.ledger.evidence.filter((seen) => known.some((step) => isOf(seen, step)));
    const printed = this.print();
    return {
      document: printed === this.asRead.printed ? this.asRead.text : printed,
      ledger: `${JSON.stringify({ ...this.ledger, evidence }, null, 2)}\n`,
    };
  }

  step(name: string): Step | undefined {
    return this.steps.find((step) => step.name === name);
  }

  /** The name of the step before this one; none for the first. */
  predecessorOf(name: string): string | null {
    return this.steps[this.steps.findIndex((step) => step.name === name) - 1]?.name ?? null;
  }

  trialOf(name: string): EditOnTrial | undefined {
    return this.ledger.trials.find((trial) => trial.name === name);
  }

  evidenceOf(step: Step): StepEvidence {
    const known = this.ledger.evidence.find((seen) => isOf(seen, step));
    const evidence = known ?? { name: step.name, text: step.text, followed: 0, skipped: 0, idle: 0, uses: [] };
    if (!known) this.ledger.evidence.push(evidence);
    return evidence;
  }

  /** Takes the step of this name out, and puts `step` first, or after another. If that one has gone, it goes last. */
  place(name: string, step: Step | null, after: string | null): void {
    const others = this.steps.filter((other) => other.name !== name);
    const index = after === null ? 0 : others.findIndex((other) => other.name === after) + 1 || others.length;
    this.document.steps = step ? others.toSpliced(index, 0, step) : others;
    this.ledger.trials = this.ledger.trials.filter((trial) => trial.name !== name);
    this.ledger.revision++;
  }

  /** Like `place`, but so that it can be reverted. */
  putOnTrial(name: string, step: Step | null, after: string | null, problem?: WorkflowProblem): void {
    const { ledger } = this;
    const was = { before: this.step(name) ?? null, wasAfter: this.predecessorOf(name) };
    this.place(name, step, after);
    ledger.trials.push({
      name,
      ...was,
      after: step,
      revision: ledger.revision,
      baseline: ledger.showings,
      showings: [],
    });
    if (step && problem) this.evidenceOf(step).problem = { ...problem, cameBack: 0 };
  }

  discard({ text }: Step): void {
    this.ledger.discarded = [...this.ledger.discarded, text].slice(-MAX_DISCARDED);
  }

  /** Adds a line to the history. */
  record(occasion: string, text: string): void {
    this.ledger.history = [...this.ledger.history, { occasion, text }].slice(-MAX_HISTORY);
    this.unannounced.push(text);
  }

  /** What has been recorded since this was last asked. */
  takeNews(): string[] {
    return this.unannounced.splice(0);
  }

  private print(): string {
    const isOnTrial = ({ name }: Step): boolean => this.trialOf(name) !== undefined;
    return printDocument(this.document, (step) => (isOnTrial(step) ? this.evidenceOf(step).problem?.text : undefined));
  }
}

export function ledgerBeside(path: string): string {
  return `${path.replace(/\.md$/i, "")}.json`;
}

function isOf(evidence: StepEvidence, step: Step): boolean {
  return evidence.name === step.name && evidence.text === step.text;
}
