import type { Ratchet } from "../../api.ts";
import { fillTemplate } from "../../system/template.ts";
import { listSome, oneLine } from "../../system/text.ts";
import template from "./brief.md";
import type { Notebook } from "./notebook.ts";
import { nameOf } from "./readings.ts";
import { isIdea } from "./result.ts";

/** A fixed number, so that the prompt does not grow with the rounds. */
const MAX_TRIED = 15;
const MAX_FILES = 10;

/** What a builder is told besides the objective. `failure` is the output of a last idea that gave no number. */
export function briefOf({ measure }: Ratchet, notebook: Notebook, failure: string): string {
  const { metric, experiments } = notebook;
  const { direction, minGain } = metric.aim;
  const { commands = [], isTimed = false, files = [] } = measure.benchmark ?? {};
  const tried = experiments.filter(isIdea);
  // What was kept can be seen in the files, so the rest has more claim to the room.
  const told = tried.toSorted((a, b) => Number(b.verdict === "kept") - Number(a.verdict === "kept")).slice(-MAX_TRIED);
  return fillTemplate(template, {
    command: commands.at(-1)?.command,
    build: commands.at(-2)?.command ?? null,
    isTimed,
    name: nameOf(notebook.method.source) ?? null,
    isCoverage: notebook.method.source === "coverage",
    files: oneLine(listSome(files, MAX_FILES), 600),
    better: direction === "maximize" ? "More" : "Less",
    now: metric.format(notebook.value),
    start: metric.format(notebook.start),
    target: metric.target === null ? null : metric.format(metric.target),
    minGain,
    isNoisy: metric.isNoisy,
    output: notebook.best.output,
    tried: tried
      .filter((one) => told.includes(one))
      .map(({ round, idea, verdict, reason }) => `Round ${round}, ${verdict}: ${idea} (${oneLine(reason, 200)})`)
      .join("\n"),
    untold: tried.length - told.length,
    failure,
  });
}
