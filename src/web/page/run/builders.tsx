import type { VNode } from "preact";
import type { BuilderView, RunView } from "../../views.ts";
import { compact, dotted, plural } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { Choice } from "../parts/choice.tsx";
import { Pending } from "../parts/placeholders.tsx";
import { type Note, Notes, Prose } from "../parts/text.tsx";
import { useQuery } from "../route.ts";
import { useAnswer } from "../source.ts";
import { Calls } from "./calls.tsx";
import { FoldedDiff } from "./diff.tsx";
import { Checks } from "./output.tsx";

/** One round's builders, side by side: at first, the last round's. */
export function Builders({ run }: { run: RunView }): VNode {
  const { view: builders, problem } = useAnswer<BuilderView[]>(`runs/${run.id}/builders`, run.revision);
  const rounds = [...new Set(builders?.map(({ round }) => `${round}`))];
  const [chosen, choose] = useQuery("round", rounds.at(-1) ?? "");
  if (!builders) return <Pending problem={problem} />;
  const options = rounds.map((value) => ({ value, name: `Round ${value}` }));
  return (
    <div class="stack">
      {rounds.length > 1 && <Choice label="Round" options={options} chosen={chosen} onChoose={choose} />}
      <div class="beside builders">
        {builders
          .filter(({ round }) => `${round}` === chosen)
          .map((builder) => (
            <Builder key={`${chosen} ${builder.name}`} run={run} builder={builder} />
          ))}
      </div>
    </div>
  );
}

function Builder({ run, builder }: { run: RunView; builder: BuilderView }): VNode {
  const { name, agent, way, fate, reason, standing, checks, diffLines, tokens, cost, ref, calls, diff } = builder;
  const notes: Note[] = [
    ["Checks", standing],
    ["Changed", diffLines !== null && plural(diffLines, "line")],
    ["Cost", dotted(cost, tokens > 0 && `${compact(tokens)} tokens`)],
    ["Told to", way],
    ["Kept as", ref],
  ];
  return (
    <section class="card entry" aria-label={name}>
      <header>
        <h2>
          {name} <span class="faint">{agent}</span>
        </h2>
        <Badge word={fate} />
      </header>
      <Prose text={reason} />
      <Notes notes={notes} />
      <div>
        <Calls calls={calls} />
        <Checks checks={checks} />
        {diff && <FoldedDiff title="Diff" run={run} name={diff} />}
      </div>
    </section>
  );
}
