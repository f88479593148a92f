import type { VNode } from "preact";
import type { RulingView, RunView } from "../../views.ts";
import { dotted } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { Pending } from "../parts/placeholders.tsx";
import { LongList } from "../parts/reveal.tsx";
import { Prose } from "../parts/text.tsx";
import { useAnswer } from "../source.ts";
import { FoldedDiff } from "./diff.tsx";

/** What builders did to protected files, such as the tests, and what became of each edit. */
export function Rulings({ run }: { run: RunView }): VNode {
  const { view: rulings, problem } = useAnswer<RulingView[]>(`runs/${run.id}/rulings`, run.revision);
  if (!rulings) return <Pending problem={problem} />;
  return (
    <LongList items={rulings} atOnce={100}>
      {(shown) => (
        <ol class="card list">
          {shown.map(({ file, what, word, reason, round, label, isRolledBack, diff }, index) => (
            <li key={index}>
              <Badge word={word} />
              <div>
                <code>{file}</code> <Prose text={what} />
                <p class="detail">
                  <Prose text={reason} />
                </p>
                <FoldedDiff title="The edit" run={run} name={diff} />
              </div>
              <span class="faint">{dotted(round > 0 && `round ${round}`, label, isRolledBack && "rolled back")}</span>
            </li>
          ))}
        </ol>
      )}
    </LongList>
  );
}
