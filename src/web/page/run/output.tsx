import type { VNode } from "preact";
import type { CheckView, OutputView, RunView } from "../../views.ts";
import { toneOf } from "../parts/badge.tsx";
import { Pager } from "../parts/pager.tsx";
import { Pending } from "../parts/placeholders.tsx";
import { linkWith, useQuery } from "../route.ts";
import { useAnswer } from "../source.ts";
import { Drawer } from "./drawer.tsx";

/** Each leads to its output. */
export function Checks({ checks }: { checks: CheckView[] }): VNode | null {
  if (checks.length === 0) return null;
  return (
    <div class="checks">
      {checks.map(({ command, state, output }, index) => (
        <a key={index} class="check" href={output && linkWith({ output })} title={command} data-item>
          <span>{command}</span> <small class={toneOf(state)}>{state}</small>
        </a>
      ))}
    </div>
  );
}

/** All that a check or a repro printed. */
export function OutputDrawer({ run, id }: { run: RunView; id: string }): VNode {
  const page = Number(useQuery("part", "1")[0]) || 1;
  const { view: output, problem } = useAnswer<OutputView>(`runs/${run.id}/outputs/${id}/${page}`);
  return (
    <Drawer title="Output" query="output">
      {output ? (
        <div class="stack">
          <pre class="command">{output.command}</pre>
          <Pager page={page} pages={output.pages} query="part" />
          {output.text.trim() ? <pre class="card block">{output.text}</pre> : <p class="faint">It printed nothing.</p>}
          <Pager page={page} pages={output.pages} query="part" />
        </div>
      ) : (
        <Pending problem={problem} />
      )}
    </Drawer>
  );
}
