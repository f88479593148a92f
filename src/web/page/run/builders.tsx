import type { VNode } from "preact";
import type { BuilderView, RunView } from "../../views.ts";
import { compact, dotted, plural } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { Notes, Prose } from "../parts/text.tsx";
import { Calls } from "./calls.tsx";
import { FoldedDiff } from "./diff.tsx";
import { Checks } from "./output.tsx";

/** A round's builders, side by side. */
export function Builders({ run, builders }: { run: RunView; builders: BuilderView[] }): VNode {
  return (
    <div class="beside builders">
      {builders.map(
        ({ name, agent, way, fate, reason, standing, checks, diffLines, tokens, cost, ref, calls, diff }) => (
          <section key={name} class="card entry" aria-label={name}>
            <header>
              <h3>
                {name} <span class="faint">{agent}</span>
              </h3>
              <Badge word={fate} />
            </header>
            <Prose text={reason} />
            <Notes
              notes={[
                ["Told to", way],
                ["Checks", standing],
                ["Changed", diffLines !== null && plural(diffLines, "line")],
                ["Cost", dotted(cost, tokens > 0 && `${compact(tokens)} tokens`)],
                ["Kept as", ref],
              ]}
            />
            <div>
              <Calls calls={calls} />
              <Checks checks={checks} />
              {diff && <FoldedDiff title="Diff" run={run} name={diff} />}
            </div>
          </section>
        ),
      )}
    </div>
  );
}
