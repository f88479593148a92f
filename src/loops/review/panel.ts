import { type Outcome, PawlError, type Run, type Snapshot } from "../../api.ts";
import { afterRound, type Case, openCases, type RawFinding } from "../../judging/ledger.ts";
import { materialTask, partsOf } from "../../judging/parts.ts";
import { publishFindings, tellFindings } from "../../judging/publication.ts";
import { sarifOf } from "../../judging/sarif.ts";
import { verifyClaims } from "../../judging/verification.ts";
import { isAtLeast, type Severity } from "../../ratchet/finding.ts";
import { count, escaped, listSome } from "../../system/text.ts";
import type { Material, Skipped } from "../../workspace/material.ts";
import type { Scope } from "../../workspace/scope.ts";
import { readByAll } from "./critic-pass.ts";
import type { Purpose } from "./critics.ts";
import type { ReviewFields } from "./result.ts";
import { byCouncil, byOrchestrator, decide } from "./rulings.ts";
import { Stalemate } from "./stalemate.ts";

export interface PanelOptions extends Purpose {
  critics: string[];
  isCouncil: boolean;
  failOn: Severity;
}

const MAX_NOTES = 5;

/** The critics, whoever rules on their findings, and the ledger of what has become of each. */
export class Panel {
  private skipped: Skipped[] = [];
  private summary = "";
  private notes: string[] = [];
  /** The same files are never read twice: asking until the answer changes is not verifying. */
  private readonly rawFindingsByTree = new Map<string, RawFinding[]>();
  private tree: string | undefined;
  private readonly assigned: Set<string>;
  private readonly everRead = new Set<string>();
  private stalemate = new Stalemate();

  constructor(
    private readonly run: Run,
    private readonly terms: PanelOptions,
    private readonly scope: Scope,
    /** At first, the findings from before a restart. */
    public ledger: Case[],
  ) {
    // A builder may have had any of them, so their critics are asked about each.
    this.assigned = new Set(ledger.map(({ id }) => id));
    this.publish(false);
  }

  /** The open findings that stand in the way of `done`. */
  get blocking(): Case[] {
    return openCases(this.ledger).filter(({ severity }) => isAtLeast(severity, this.terms.failOn));
  }

  get hasRead(): boolean {
    return this.everRead.size > 0;
  }

  get stall(): Outcome | undefined {
    return this.stalemate.outcome;
  }

  /** The worst open findings, each with all that has been said of it, for a builder. */
  assign(most: number): Case[] {
    return openCases(this.ledger)
      .slice(0, most)
      .map((known) => {
        this.assigned.add(known.id);
        const source = known.source ? [`Source: ${known.source}`] : [];
        const echoes = known.echoes.map(({ title, fix }) => `Another critic: ${title} (${fix})`);
        const ruling = known.ruling?.reason ? [`Ruling: ${known.ruling.reason}`] : [];
        return { ...known, fix: [known.fix, ...source, ...echoes, ...ruling].join("\n") };
      });
  }

  /** Reads the files and rules on the findings, as far as the files or the person's notes are new. */
  async review(key: string, at: Snapshot, earlyNotes: string[]): Promise<void> {
    if (at.tree === this.tree && earlyNotes.length === 0) return;
    const { run, terms, ledger: before } = this;
    if (at.tree !== this.tree) await this.read(key, at);

    // What the person said while the critics read would come too late a round on.
    const late = run.listen(`${key}/rulings`);
    const newNotes = [...earlyNotes, ...(late?.notes ?? [])];
    this.notes = [...this.notes, ...newNotes].slice(-MAX_NOTES);
    const purpose = { goal: terms.goal, style: terms.style };
    const context = { run, at, purpose, critics: terms.critics, notes: this.notes, ledger: this.ledger };
    // A note may be the decision that a deferred finding waits for.
    const deferred = newNotes.length > 0 ? this.ledger.filter(({ state }) => state === "deferred") : [];
    const due = [...openCases(this.ledger), ...deferred];
    const { cases, summary } = await decide(
      context,
      `${key}/rulings`,
      due,
      terms.isCouncil ? byCouncil : byOrchestrator,
    );
    this.ledger = cases;
    this.summary = summary || this.summary;
    this.publish(true);
    tellFindings(run, key, before, cases);
    if (summary) run.tell(`${key}/chair`, "info", `The chair: ${summary}`);
    if (newNotes.length > 0) this.stalemate = new Stalemate();
    this.stalemate.record(this.blocking);
  }

  private async read(key: string, at: Snapshot): Promise<void> {
    const { run, terms, scope, ledger } = this;
    const material = await run.read(`${key}/material`, materialTask, { commit: at.commit, selection: scope.selection });
    const parts = partsOf(material.pieces);
    if (this.tree === undefined) this.announce(material, parts.length);
    this.skipped = material.skipped;

    const open = openCases(ledger);
    const shown = material.pieces.map(({ path }) => path);
    const now = await verifyClaims(run, `${key}/standing`, at.commit, open, shown);
    const untouched = new Set(open.filter((_, index) => now[index]?.isVerified));
    const rechecks = [...untouched].filter(({ id }) => this.assigned.has(id));
    const reading = { at, critics: terms.critics, purpose: terms, parts, rechecks };
    const rawFindings =
      this.rawFindingsByTree.get(at.tree) ??
      (await readByAll(run, key, reading, (some) => {
        this.ledger = afterRound(ledger, some, () => false);
        this.publish(false);
      }));
    this.rawFindingsByTree.set(at.tree, rawFindings);

    // A file that has been made to look binary or generated was not read, so nothing in it is confirmed.
    const hidden = new Set(material.skipped.map(({ path }) => path).filter((path) => this.everRead.has(path)));
    for (const path of shown) this.everRead.add(path);
    const isConfirmed = (known: Case): boolean =>
      !hidden.has(known.file) && (!untouched.has(known) || this.assigned.has(known.id));
    this.ledger = afterRound(ledger, rawFindings, isConfirmed);
    this.tree = at.tree;
    this.publish(false);
  }

  private announce({ pieces, skipped }: Material, parts: number): void {
    const { run, terms, scope } = this;
    if (pieces.length === 0 && scope.selection.whole.length > 0) {
      const why = listSome(skipped.map(({ path, reason }) => `${path} (${reason})`)) || "there is no file";
      throw new PawlError("usage", `There is no text to review: ${why}.`, "pawl reads UTF-8 files of up to 4 MB.");
    }
    const calls = `${count(parts * terms.critics.length, "call")} a round`;
    const text = `Reviewing ${scope.title}: ${count(pieces.length, "file")}, ${calls} (${terms.critics.join(", ")})`;
    run.tell("scope", "info", text);
  }

  private publish(isComplete: boolean): void {
    const { run, ledger, summary } = this;
    publishFindings(run, ledger, this.skipped);
    // Before the critics have all read, "Findings: none" would pass for a clean result.
    if (this.tree === undefined && ledger.length === 0) run.highlights = [];
    if (summary) {
      Object.assign(run.fields, { summary } satisfies Partial<ReviewFields>);
      run.details += `\n\n## The chair's summary\n\n${escaped(summary)}`;
    }
    run.save("findings.sarif", `${JSON.stringify(sarifOf(ledger, { isComplete }), null, 2)}\n`);
  }
}
