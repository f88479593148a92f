import type { VNode } from "preact";
import type { AppView, RunView } from "../../views.ts";
import { Badge } from "../parts/badge.tsx";
import { type Note, Notes, Prose } from "../parts/text.tsx";
import { Screenshots } from "./screenshots.tsx";

/** What pawl and the tester saw of the running app. */
export function RunningApp({ run, app }: { run: RunView; app: AppView }): VNode {
  const { command, state, sentence, observed, untried, screenshots } = app;
  const notes: Note[] = [
    ...observed.map((fact, index): Note => [index === 0 ? "Seen" : "", fact]),
    ...untried.map(({ text, reason }): Note => ["Untried", `${text} (${reason})`]),
  ];
  return (
    <section class="card entry">
      <header>
        <h2>
          <Prose text={sentence} />
        </h2>
        <Badge word={state.replace("-", " ")} />
      </header>
      <pre class="command">{command}</pre>
      <Notes notes={notes} />
      <Screenshots run={run} screenshots={screenshots} />
    </section>
  );
}
