import { existsSync } from "node:fs";
import { relative } from "node:path";
import { readText, realPathOf } from "../system/files.ts";
import { listSome, oneLine } from "../system/text.ts";
import { type Project, pathInProject } from "../workspace/project.ts";
import { describeSpans, spansOf } from "./reading/account.ts";
import { describeSaved, type Source, savedPathOf } from "./reading/saved.ts";
import { type Criterion, defaultRubric, parseRubric, type Rubric, rubricError } from "./rubric.ts";
import { sumOf } from "./rubric-formats/draft.ts";
import { fullMarksOf } from "./score.ts";

/** Where a run's rubric comes from. */
export interface RubricOrigin {
  /** For the person, before the first call. */
  notes: { level: "info" | "warning"; text: string }[];
  /** A file that needs a reader. Until then there are no criteria. `savedPath` is from the project's root. */
  unread?: { source: Source; savedPath: string };
}

interface OpenedRubric {
  rubric: Criterion[];
  rubricOrigin?: RubricOrigin;
  /** Where its reading is or would be, from the project's root. A builder must not write one. */
  protect: string[];
}

const MAX_BYTES = 64 * 1024;
/** A reading adds keys and comments to its source. */
const MAX_SAVED_BYTES = 4 * MAX_BYTES;

/** The person's rubric, its saved reading if there is one, or the one that pawl ships. */
export function openRubric(project: Project, path: string | undefined): OpenedRubric {
  if (path === undefined) return { rubric: defaultRubric(), protect: [] };
  const source = { path, text: readText(path, MAX_BYTES) };
  const savedFile = savedPathOf(project, realPathOf(path), "criteria.yaml");
  const savedPath = pathInProject(project, savedFile);
  const saved = existsSync(savedFile) && {
    path: relative(project.cwd, savedFile),
    text: readText(savedFile, MAX_SAVED_BYTES),
  };
  const used = saved || source;
  const read = parseRubric(used.text, used.path);
  const opened = { rubric: read.criteria, protect: [savedPath] };
  const [doubt] = read.doubts;
  if (doubt && saved) throw rubricError(saved.path, doubt.line, `this is ${doubt.what}.`);
  if (doubt) {
    const doubts = new Map(read.doubts.map(({ line, what }) => [line, `line ${line} has ${oneLine(what)}`]));
    const text = `${path} goes to the reader: ${listSome([...doubts.values()], 3)}.`;
    return { ...opened, rubricOrigin: { notes: [{ level: "info", text }], unread: { source, savedPath } } };
  }
  const notes: RubricOrigin["notes"] = [{ level: "info", text: describeRubric(used.path, read) }];
  if (saved) {
    const { text, hasChanged } = describeSaved(source, saved);
    notes.push({ level: hasChanged ? "warning" : "info", text });
  }
  return { ...opened, rubricOrigin: { notes } };
}

export function describeRubric(path: string, { criteria, unscored, leftOut }: Rubric): string {
  const penalties = criteria.filter(({ isPenalty }) => isPenalty).length;
  const required = criteria.filter((criterion) => criterion.required).length;
  const earning = criteria.length - penalties;
  const weights = criteria.flatMap(({ weight, isPenalty }) => (isPenalty ? [] : `${rounded(weight)}`));
  const named = (kind: string, lead: string): string => {
    const names = unscored.filter((one) => one.kind === kind).map(({ text }) => `"${oneLine(text, 60)}"`);
    return names.length > 0 ? `${lead}: ${listSome(names)}.` : "";
  };
  const unseen = sumOf(unscored.filter(({ kind, weight }) => kind === "manual" && weight !== undefined));
  const [scored, all] = [0, unseen].map((more) => rounded(fullMarksOf(criteria) + more));
  const counts = [
    `${earning} ${earning === 1 ? "criterion" : "criteria"} from ${path}`,
    new Set(weights).size > 1 && `weighing ${listSome(weights, 12)}`,
    penalties > 0 && `and ${penalties} ${penalties === 1 ? "penalty" : "penalties"}`,
  ];
  const sentences = [
    `Rubric: ${counts.filter(Boolean).join(", ")}${required > 0 ? ` (${required} required)` : ""}.`,
    named("bonus", "Not scored, as a bonus"),
    named("manual", "Left for you to judge"),
    unseen > 0 && `So the score covers ${scored} of the ${all} points.`,
    leftOut.length > 0 && `Left out: ${describeSpans(spansOf(leftOut))}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function rounded(points: number): number {
  return Number(points.toPrecision(4));
}
