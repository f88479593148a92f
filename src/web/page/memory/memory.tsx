import type { VNode } from "preact";
import type { MemoryView, RuleView } from "../../views.ts";
import { Offers } from "../decisions/matters.tsx";
import { shortDate } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { Choice } from "../parts/choice.tsx";
import { Empty, Pending } from "../parts/placeholders.tsx";
import { Disclosure, LongList } from "../parts/reveal.tsx";
import { Commands, type Note, Notes, Prose } from "../parts/text.tsx";
import { replaceRoute, useTitle } from "../route.ts";
import { useAnswer } from "../source.ts";
import { Occurrences } from "./occurrences.tsx";

const SECTIONS: [keyof MemoryView, heading: string, meaning: string][] = [
  ["held", "Waiting for you", "No agent has these until you approve them."],
  ["lessons", "Lessons", "Permanent rules."],
  ["corrections", "Corrections", "Recent fixes. One that is needed again becomes a lesson."],
];

const PLACES = [
  { value: "project", name: "This project" },
  { value: "global", name: "All projects" },
];

export function MemoryPage({ isGlobal }: { isGlobal: boolean }): VNode {
  const whose = isGlobal ? "global" : "project";
  const { view: memory, problem } = useAnswer<MemoryView>(`memory/${whose}`, "live");
  useTitle("Memory");
  return (
    <>
      <header class="page-head">
        <h1>Memory</h1>
        <Choice label="Whose" options={PLACES} chosen={whose} onChoose={(place) => replaceRoute(`#/memory/${place}`)} />
      </header>
      {memory ? <Rules memory={memory} isGlobal={isGlobal} /> : <Pending problem={problem} />}
    </>
  );
}

function Rules({ memory, isGlobal }: { memory: MemoryView; isGlobal: boolean }): VNode {
  const sections = SECTIONS.filter(([name]) => memory[name].length > 0);
  if (sections.length === 0) {
    const flag = isGlobal ? " --global" : "";
    const commands = [
      { command: `pawl reflect${flag}`, purpose: "learn from the last day's sessions" },
      { command: `pawl schedule${flag}`, purpose: "do that every night" },
    ];
    return (
      <Empty title="No rules yet">
        <p>pawl finds the mistakes that your agent repeats, and keeps the rules that stop them.</p>
        <Commands commands={commands} />
      </Empty>
    );
  }
  return (
    <div class="stack">
      {sections.flatMap(([name, heading, meaning]) => [
        <h2 key={heading} class="section">
          {heading} <span>{meaning}</span>
        </h2>,
        <LongList key={name} items={memory[name]} atOnce={30}>
          {(shown) => shown.map((rule) => <Rule key={rule.id} rule={rule} />)}
        </LongList>,
      ])}
    </div>
  );
}

function Rule({ rule }: { rule: RuleView }): VNode {
  const { matter, verdict, evidence, days } = rule;
  return (
    <article class="card entry" tabIndex={-1} data-item>
      <header>
        <h3>
          <Prose text={matter.subject} />
        </h3>
        <Badge word={matter.isWaiting ? matter.state : (verdict ?? "not measured")} />
      </header>
      <div class="rule">
        <Notes notes={notesOf(rule)} />
        {days.length > 0 && <Occurrences rule={rule} />}
      </div>
      <footer>
        {evidence.length > 0 && (
          <Disclosure title={`Evidence (${evidence.length})`}>
            {evidence.map(({ file, line, quote }) => (
              <figure key={`${file}:${line}`}>
                <pre class="block quote">{quote}</pre>
                <figcaption>{`${file}:${line}`}</figcaption>
              </figure>
            ))}
          </Disclosure>
        )}
        <Offers matter={matter} />
      </footer>
    </article>
  );
}

function notesOf(rule: RuleView): Note[] {
  const { matter, title, adoptedOn, before, after, tried = [], delivered, needsPerson } = rule;
  return [
    ...matter.facts,
    ["Needs you", needsPerson && "It keeps failing. Mend the cause, reword the rule, or forget it."],
    ["Against", title],
    ["Adopted", adoptedOn && shortDate(adoptedOn)],
    ["Before", before],
    ["After", after],
    ...tried.map((text): Note => ["Tried before", text]),
    [
      "Not sent",
      delivered === false && "It is new since the last night, beyond the size budget, or missing from a worktree.",
    ],
  ];
}
