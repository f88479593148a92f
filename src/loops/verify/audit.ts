import type { Run, Snapshot } from "../../api.ts";
import { materialTask, type Part, partsOf } from "../../judging/parts.ts";
import type { Repros } from "../../judging/repros.ts";
import type { Criterion } from "../../judging/rubric.ts";
import { merged, type ScorerBrief, type Scoring, score } from "../../judging/scorer.ts";
import { groupBy } from "../../system/group-by.ts";
import { shortHash } from "../../system/hash.ts";
import { fillTemplate } from "../../system/template.ts";
import { count } from "../../system/text.ts";
import type { Piece, Skipped } from "../../workspace/material.ts";
import { type AuditPlan, planAudit } from "./audit-plan.ts";
import shareBrief from "./audit-share.md";

/** What one scorer is given. Its id changes when that does. */
interface Share {
  id: string;
  subject: string;
  rubric: Criterion[];
  paths: string[];
  /** It is about how the areas fit together, which any change may alter. */
  isWhole: boolean;
}

/** `--deep`: scorers side by side, who between them read every file against every criterion. */
export class Audit {
  skipped: Skipped[] = [];
  private plan: AuditPlan | undefined;
  private readonly scorings = new Map<string, Scoring>();
  /** The shares that fell short in the last pass. */
  private wanting: string[] = [];

  constructor(private readonly run: Run) {}

  /** Scores the shares that have changed, or with `isFull` all of them afresh. */
  async pass(
    key: string,
    at: Snapshot,
    brief: ScorerBrief,
    { isFull, repros }: { isFull: boolean; repros: Repros },
  ): Promise<Scoring> {
    const { run, scorings } = this;
    const selection = { whole: [run.origin.subfolder], diffs: [] };
    const { pieces, skipped } = await run.read(`${key}/material`, materialTask, { commit: at.commit, selection });
    this.skipped = skipped;
    this.plan ??= await planAudit(run, at, pieces, brief.rubric);
    const shares = sharesOf(pieces, this.plan, brief.rubric);

    // If nothing that fell short has changed, its fix lies elsewhere, as a missing test does.
    const isFixedElsewhere = this.wanting.every((wanting) => shares.some(({ id }) => id === wanting));
    const isDue = ({ id, isWhole }: Share): boolean =>
      isFull || isWhole || !scorings.has(id) || (isFixedElsewhere && this.wanting.includes(id));
    const due = shares.filter(isDue);
    const extent = due.length === shares.length ? "A full pass" : "Scoring what has changed";
    const text = `${extent}: ${count(due.length, "scorer call")}, over ${count(pieces.length, "file")} in all.`;
    run.tell(`${key}/calls`, "info", text);

    await run.together(
      due.map(async (share) => {
        const { id, subject, rubric } = share;
        const own = { ...brief, subject, rubric, earlier: earlierFor(share, due, brief) };
        scorings.set(id, await score(run, `${key}/${id}`, at, own, repros));
      }),
    );
    const fallsShort = ({ id }: Share): boolean => scorings.get(id)?.answers.some(({ met }) => met !== "yes") ?? false;
    this.wanting = shares.filter((share) => !share.isWhole && fallsShort(share)).map(({ id }) => id);
    return merged(
      brief.rubric,
      shares.flatMap(({ id }) => scorings.get(id) ?? []),
    );
  }
}

/** An earlier finding goes to those who read its file, and else to whoever looks at the whole. */
function earlierFor(share: Share, due: readonly Share[], { earlier }: ScorerBrief): ScorerBrief["earlier"] {
  const isAll = !due.some(({ isWhole }) => isWhole);
  const asked = (earlier?.asked ?? []).filter(({ file }) =>
    share.isWhole ? !due.some(({ paths }) => paths.includes(file)) : isAll || share.paths.includes(file),
  );
  return earlier && asked.length > 0 ? { asked, change: earlier.change } : undefined;
}

function sharesOf(pieces: readonly Piece[], plan: AuditPlan, wholeRubric: Criterion[]): Share[] {
  const areas = groupBy(pieces, ({ path }) => plan.areaOf(path));
  const parts = [...areas].flatMap(([area, own]) => partsOf(own).map((part) => ({ area, ...part })));
  const isAll = parts.length === 1;
  const shares = parts.flatMap((part) =>
    plan.dimensionsOf(wholeRubric).map((rubric) => shareOf({ ...part, isAll }, rubric)),
  );
  return isAll ? shares : [...shares, shareOf({ area: null, text: "", paths: [], isAll }, wholeRubric)];
}

function shareOf(part: Part & { area: string | null; isAll: boolean }, rubric: Criterion[]): Share {
  const subject = fillTemplate(shareBrief, part);
  const id = shortHash(subject + JSON.stringify(rubric));
  return { id, subject, rubric, paths: part.paths, isWhole: part.area === null };
}
