import type { VNode } from "preact";
import type { RubricView } from "../../views.ts";
import { Badge } from "../parts/badge.tsx";
import { Choice } from "../parts/choice.tsx";
import { Facts, Prose } from "../parts/text.tsx";
import { useQuery } from "../route.ts";

/** The answers that one version got: at first, the best. */
export function Rubric({ rubric: { criteria, versions, best } }: { rubric: RubricView }): VNode {
  const [chosen, choose] = useQuery("round", `${best}`);
  const version = versions.findLast(({ round }) => `${round}` === chosen);
  const options = versions.map(({ round, score }) => ({
    value: `${round}`,
    name: round === best ? `Round ${round}, the best` : `Round ${round}`,
    count: score,
  }));
  const answered = criteria.map((one) => ({ ...one, ...version?.criteria.find(({ id }) => id === one.id) }));
  return (
    <div class="stack">
      {options.length > 1 && <Choice label="Version" options={options} chosen={chosen} onChoose={choose} />}
      {version && (
        <Facts
          lead={version.round === best ? "The best version" : "Not the best version"}
          facts={[version.commit.slice(0, 7), `scored ${version.scorings.join(" and ")}`]}
        />
      )}
      {version?.vetoes.map((veto) => (
        <p key={veto} class="callout bad">
          Not done, whatever the score: <Prose text={veto} />
        </p>
      ))}
      <ul class="card list">
        {answered.map(({ id, text, weight, required, isPenalty, met = "not scored", evidence = "" }) => (
          <li key={id} tabIndex={-1} data-item>
            <Badge word={met} />
            <div>
              <Prose text={text} /> {required && <span class="tag required">required</span>}
              <p class="detail">
                <b>{id}</b> <Prose text={evidence} />
              </p>
            </div>
            <span class="faint">
              {isPenalty ? "penalty" : "weight"} {weight}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
