import { Fragment, type VNode } from "preact";
import type { FindingView, RunView } from "../../views.ts";
import { plural } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { Choice } from "../parts/choice.tsx";
import { Empty, Pending } from "../parts/placeholders.tsx";
import { LongList } from "../parts/reveal.tsx";
import { Facts, type Note, Notes, Prose } from "../parts/text.tsx";
import { linkWith, useQuery } from "../route.ts";
import { useAnswer } from "../source.ts";
import { FoldedDiff } from "./diff.tsx";
import { Screenshots } from "./screenshots.tsx";

const STATES = ["All", "Open", "Fixed", "Superseded", "Rejected", "Deferred", "Duplicate", "Unverified"];

export function Findings({ run }: { run: RunView }): VNode {
  const { view: findings, problem } = useAnswer<FindingView[]>(`runs/${run.id}/findings`, run.revision);
  const [chosen, choose] = useQuery("state", "all");
  if (!findings) return <Pending problem={problem} />;
  if (findings.length === 0) {
    return (
      <Empty title={run.isDriven ? "No findings yet" : "No findings"}>
        <p>{run.status === "done" ? "Nobody objected to anything." : "None has been reported so far."}</p>
      </Empty>
    );
  }
  const having = (wanted: string): FindingView[] =>
    findings.filter(({ state }) => wanted === "all" || state === wanted);
  const options = STATES.map((name) => ({ name, value: name.toLowerCase(), count: having(name.toLowerCase()).length }));
  const offered = options.filter(({ value, count }) => count > 0 || value === chosen);
  const hasChoice = offered.some(({ count }) => count < findings.length);
  return (
    <div class="stack">
      {hasChoice && <Choice label="State" options={offered} chosen={chosen} onChoose={choose} />}
      <LongList items={having(chosen)} atOnce={50}>
        {(shown) => shown.map((finding) => <Finding key={finding.id} run={run} finding={finding} />)}
      </LongList>
    </div>
  );
}

function Finding({ run, finding }: { run: RunView; finding: FindingView }): VNode {
  const { id, title, severity, state, file, critics, scoring, returns, repro, reproduced, duplicateOf } = finding;
  return (
    <article class={`card entry ${severity}`} tabIndex={-1} data-item>
      <header>
        <h2>
          <Prose text={title} />
        </h2>
        <Badge word={state} tone={state === "open" ? "bad" : undefined} />
      </header>
      <Facts
        lead={severity}
        facts={[
          id,
          critics.join(", "),
          reproduced === true && "reproduced",
          duplicateOf && `the same as ${duplicateOf}`,
          scoring && `requirement ${scoring.requirement}, round ${scoring.round}`,
          file,
          returns > 0 && `came back ${plural(returns, "time")}`,
        ]}
      />
      <Quote finding={finding} />
      <Notes notes={notesOf(finding)} />
      {repro && <Repro command={repro} runs={finding.reproRuns} />}
      <Screenshots run={run} screenshots={finding.screenshots} />
      {finding.diff && <FoldedDiff title="The change that fixed it" run={run} name={finding.diff} />}
    </article>
  );
}

function Quote({ finding: { context, quote, state } }: { finding: FindingView }): VNode {
  if (quote.trim() === "") return <p class="faint">An omission, so there is nothing to quote.</p>;
  if (!context) {
    return (
      <>
        <pre class="block quote">{quote}</pre>
        {state === "unverified" && <p class="faint">This is not in the files, so no builder is given the finding.</p>}
      </>
    );
  }
  return (
    <div class="code quote" title={`As of ${context.commit.slice(0, 7)}`}>
      {context.lines.map(({ number, parts }, index) => (
        <Fragment key={number}>
          {number > (context.lines[index - 1]?.number ?? number) + 1 && <div class="note">…</div>}
          <div class={parts.length > 1 ? "quoted" : "around"} data-number={number}>
            {parts.map((part, place) => (place % 2 ? <mark key={place}>{part}</mark> : part))}
          </div>
        </Fragment>
      ))}
    </div>
  );
}

function Repro({ command, runs }: { command: string; runs: FindingView["reproRuns"] }): VNode {
  return (
    <div class="stack repro">
      <pre class="command">{command}</pre>
      <div class="beside">
        {runs.map(({ commit, outcome, reason, output, log }, index) => (
          <section key={commit}>
            <div class="row">
              <Badge word={outcome.replace("-", " ")} />
              <Facts lead={index === 0 ? "Before" : "After"} facts={[commit.slice(0, 7), reason]} />
            </div>
            {output ? <pre class="block quote">{output}</pre> : <p class="faint">It printed nothing.</p>}
            {log && <a href={linkWith({ output: log })}>The whole output</a>}
          </section>
        ))}
      </div>
    </div>
  );
}

function notesOf({ state, fix, source, echoes, opinions = [], ruling, reproStatus }: FindingView): Note[] {
  return [
    ["Fix", fix],
    ["Source", source],
    ...echoes.map(({ critic, title, fix }): Note => [`${critic} adds`, fix ? `${title} (${fix})` : title]),
    ...opinions.map(({ critic, stance, reason }): Note => [`${critic} ${stance}s`, reason]),
    ["Since then", state === "superseded" && "A later version was scored, and its scorer did not repeat this."],
    ["Ruling", ruling && [ruling.action, ruling.reason].filter(Boolean).join(": ")],
    ["Repro", reproStatus],
  ];
}
