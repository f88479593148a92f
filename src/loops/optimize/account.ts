import { count, escaped, markdownTable } from "../../system/text.ts";
import type { Gain } from "./gain.ts";
import type { Metric } from "./metric.ts";
import { isIdea, type OptimizeFields } from "./result.ts";

/** For the terminal's summary. `gain` is that of the fresh pairs, once there are some. */
export function highlightsOf(metric: Metric, fields: OptimizeFields, gain: Gain | null | undefined): string[] {
  const experiments = fields.experiments.filter(isIdea);
  const kept = experiments.filter(({ verdict }) => verdict === "kept").length;
  const { before, after } = fields.metric;
  const [start, now] = [before, after].map((value) => (value === null ? "unknown" : metric.format(value)));
  const unconfirmed = metric.isNoisy ? ", by the pairs that chose it, which flatter it" : "";
  const figure = gain ? metric.describeFully(gain, "fresh pair") : kept > 0 ? `${start} → ${now}${unconfirmed}` : now;
  const target = metric.target === null ? "" : ` The target is ${metric.format(metric.target)}.`;
  const ideas = experiments.length > 0 ? [`${kept} of ${count(experiments.length, "idea")} kept.`] : [];
  return [`${metric.name}: ${figure}.${target}`, ...ideas];
}

/** For `report.md`. */
export function detailsOf(metric: Metric, fields: OptimizeFields, gain: Gain | null | undefined): string {
  const rows = fields.experiments.map(({ round, idea, verdict, reason }) => [`${round}`, idea, verdict, reason]);
  const table = rows.length > 0 ? [markdownTable(["Round", "Idea", "Verdict", "Why"], rows)] : [];
  return ["## Experiments", escaped(highlightsOf(metric, fields, gain).join(" ")), ...table].join("\n\n");
}
