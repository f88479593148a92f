import type { VNode } from "preact";
import type { SkillFile } from "../../../loops/skill/result.ts";
import type { RunView } from "../../views.ts";
import { compact, plural } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { LineChart } from "../parts/chart.tsx";
import { Facts } from "../parts/text.tsx";
import { FoldedDiff } from "./diff.tsx";

interface Props {
  run: RunView;
  gate: SkillFile["gates"][number];
  summary: string | undefined;
}

/** A candidate's evidence, pair by pair. It grows by factors, so the scale is logarithmic. */
export function Gate({ run, gate: { id, pairs, evidence }, summary }: Props): VNode {
  const { verdict, wins, losses, ties, broken, tasks, forGain, threshold } = evidence;
  const dots = [{ forGain: 1, task: "" }, ...pairs].map(({ forGain, task }, index) => ({
    x: index,
    y: Math.log10(forGain),
    title: `${index === 0 ? "at the start" : `pair ${index} on eval ${task}`}, ${compact(forGain)}`,
  }));
  const heights = [Math.log10(threshold), ...dots.map(({ y }) => y)];
  const [low, high] = [Math.floor(Math.min(...heights)), Math.ceil(Math.max(...heights))];
  const powers = Array.from({ length: high - low + 1 }, (_, index) => low + index);
  const tally = [
    plural(wins, "win"),
    plural(losses, "loss", "losses"),
    plural(ties, "tie"),
    broken > 0 && `${broken} broken`,
  ];
  return (
    <section class="card entry">
      <header>
        <h2>At the gate: {summary ?? `candidate ${id}`}</h2>
        <Badge word={verdict ?? (run.isDriven ? "testing" : "undecided")} />
      </header>
      <Facts
        lead={`Evidence ${compact(forGain)} after ${plural(pairs.length, "pair")}, where ${threshold} is proof`}
        facts={[tally.filter(Boolean).join(", "), `on ${plural(tasks, "distinct eval")}`]}
      />
      <LineChart
        label="Evidence by pair"
        dots={dots}
        ticks={powers.map((y) => ({ y, name: y < -2 ? `1e${y}` : compact(10 ** y) }))}
        goal={{ y: Math.log10(threshold), name: `proven at ${threshold}` }}
        nameOfX={(pair) => (pair === 0 ? "start" : `${pair}`)}
        height={170}
      />
      <FoldedDiff title={`The diff of candidate ${id}`} run={run} name={`candidate-${id}`} />
    </section>
  );
}
