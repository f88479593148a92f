import { fillTemplate } from "../../system/template.ts";
import { oneLine } from "../../system/text.ts";
import template from "./brief.md";
import type { Optimization } from "./metric.ts";
import type { Notebook } from "./notebook.ts";

/** A fixed number, so that the prompt does not grow with the rounds. */
const MAX_TRIED = 15;

/** What a builder is told besides the objective. `failure` is the output of a last idea that gave no number. */
export function briefOf({ rules, direction, minGain }: Optimization, notebook: Notebook, failure: string): string {
  const { metric, experiments } = notebook;
  const { commands, isTimed } = rules.benchmark;
  const tried = experiments.filter(({ verdict }) => verdict !== "unchanged");
  // What was kept can be seen in the files, so the rest has more claim to the room.
  const told = tried.toSorted((a, b) => Number(b.verdict === "kept") - Number(a.verdict === "kept")).slice(-MAX_TRIED);
  return fillTemplate(template, {
    command: commands.at(-1)?.command,
    build: commands.at(-2)?.command ?? null,
    isTimed,
    name: metric.name,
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
