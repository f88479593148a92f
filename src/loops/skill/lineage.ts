import type { Candidate, SkillFile } from "./result.ts";
import type { SkillVersion } from "./source/examine.ts";
import type { RoundRecord } from "./store/learning-text.ts";
import type { Subject } from "./tasks.ts";

/** A draft that is at the gate, or has been. */
export type Finalist = SkillFile["gates"][number];

/** How the skill changes in a run: edits pile up in a draft, which the gate then adopts or sets aside. */
export class Lineage {
  /** The skill as it stands. */
  incumbent: SkillVersion;
  /** The same with the edits of `pile`, which have passed the screen. */
  draft: SkillVersion;
  pile: readonly RoundRecord[] = [];
  /** Every edit that was run, whatever came of it. */
  drafts: readonly SkillFile["drafts"][number][] = [];
  finalists: readonly Finalist[] = [];
  /** The finalists that have a verdict. */
  candidates: readonly Candidate[];
  adoptions: number;
  /** The files that the person edited meanwhile, which kept a proven candidate out. */
  editedPaths: readonly string[] = [];

  constructor(first: SkillVersion, earlier: Subject["own"]) {
    this.candidates = earlier.candidates;
    this.adoptions = earlier.adoptions;
    this.incumbent = first;
    this.draft = first;
  }

  addDraft(round: number, { id }: SkillVersion): void {
    this.drafts = [...this.drafts, { round, id, base: this.draft.id }];
  }

  addEdit(edited: SkillVersion, record: RoundRecord): void {
    this.draft = edited;
    this.pile = [...this.pile, record];
  }

  addFinalist(finalist: Finalist): void {
    this.finalists = [...this.finalists, finalist];
  }

  /** Whatever the verdict, the next edit starts a new pile. */
  settle(candidate: Candidate, editedPaths: readonly string[]): void {
    this.candidates = [...this.candidates, candidate];
    this.editedPaths = editedPaths;
    if (candidate.verdict === "proven" && editedPaths.length === 0) {
      this.incumbent = this.draft;
      this.adoptions++;
    }
    this.draft = this.incumbent;
    this.pile = [];
  }
}
