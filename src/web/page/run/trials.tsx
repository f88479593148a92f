import type { VNode } from "preact";
import type { CallView, RunView, TrialRow } from "../../views.ts";
import { capitalized } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { Choice } from "../parts/choice.tsx";
import { Pending } from "../parts/placeholders.tsx";
import { LongList } from "../parts/reveal.tsx";
import { Facts, Prose } from "../parts/text.tsx";
import { linkWith, useQuery } from "../route.ts";
import { useAnswer } from "../source.ts";

const RESULTS = ["passed", "partly", "failed", "broken"];

export function Trials({ run }: { run: RunView }): VNode {
  const { view: all, problem } = useAnswer<TrialRow[]>(`runs/${run.id}/trials`, run.revision);
  const [onlyEval] = useQuery("eval", "");
  const [chosen, choose] = useQuery("result", "all");
  if (!all) return <Pending problem={problem} />;
  const trials = all.filter((trial) => onlyEval === "" || trial.eval.id === onlyEval);
  const having = (wanted: string): TrialRow[] => trials.filter(({ result }) => wanted === "all" || result === wanted);
  const options = ["all", ...RESULTS].map((value) => ({
    value,
    name: capitalized(value),
    count: having(value).length,
  }));
  const offered = options.filter(({ value, count }) => count > 0 || value === chosen);
  return (
    <div class="stack">
      <div class="row wrapping">
        <Choice label="Result" options={offered} chosen={chosen} onChoose={choose} />
        {onlyEval && <a href={linkWith({ eval: "" })}>Show all evals</a>}
      </div>
      <LongList items={having(chosen)} atOnce={100}>
        {(shown) => (
          <ol class="card list trials">
            {shown.map(({ eval: { id, name }, arm, result, note, call }, index) => (
              <li key={call ?? -index}>
                <Badge word={result} />
                <div>
                  <a href={call ? linkWith({ call }) : undefined} data-item>
                    <span class="faint">{id}</span> {name}
                  </a>
                  {note && <p class="detail">{note}</p>}
                </div>
                <span class="faint">{arm}</span>
              </li>
            ))}
          </ol>
        )}
      </LongList>
    </div>
  );
}

/** How a call's trial went, mark by mark. */
export function Marks({ trial, marks }: { trial: TrialRow; marks: CallView["marks"] }): VNode {
  return (
    <section class="card entry">
      <header>
        <h2>{trial.eval.name}</h2>
        <Badge word={trial.result} />
      </header>
      <Facts lead={trial.arm} facts={[`eval ${trial.eval.id}`, trial.note]} />
      {marks.map(({ text, passed, evidence }, index) => (
        <div key={index} class="row top">
          <Badge word={passed ? "yes" : "no"} />
          <div>
            <Prose text={text} />
            <p class="detail as-printed">{evidence}</p>
          </div>
        </div>
      ))}
    </section>
  );
}
