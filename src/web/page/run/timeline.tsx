import type { VNode } from "preact";
import type { ItemView, LinesView, RoundView, RunView } from "../../views.ts";
import { dotted, plural, stretchesOf } from "../format.ts";
import { Badge, toneOf } from "../parts/badge.tsx";
import { Icon, type IconName } from "../parts/icon.tsx";
import { Pager } from "../parts/pager.tsx";
import { Pending } from "../parts/placeholders.tsx";
import { Disclosure, LongList } from "../parts/reveal.tsx";
import { Prose } from "../parts/text.tsx";
import { useAnswer } from "../source.ts";
import { Calls } from "./calls.tsx";
import { FoldedDiff } from "./diff.tsx";
import { Checks } from "./output.tsx";
import { Screenshots } from "./screenshots.tsx";

const LISTED_AT_ONCE = 20;

const MARKS: Record<string, IconName> = {
  kept: "good",
  proven: "good",
  passed: "good",
  failed: "bad",
  "rolled back": "back",
  "fell short": "bad",
  built: "plain",
  unchanged: "plain",
};

export function Timeline({ run, page }: { run: RunView; page: number }): VNode {
  const path = `runs/${run.id}/timeline/${page}`;
  const { view: rounds, problem } = useAnswer<RoundView[]>(path, run.isDriven ? "live" : run.revision);
  return (
    <div>
      <Pager page={page} pages={run.pages} query="page" />
      {rounds ? (
        <ol class="timeline">
          {rounds.map((round) => (
            <Round key={round.number} run={run} round={round} />
          ))}
        </ol>
      ) : (
        <Pending problem={problem} />
      )}
      {rounds && <Pager page={page} pages={run.pages} query="page" />}
    </div>
  );
}

function Round({ run, round }: { run: RunView; round: RoundView }): VNode {
  const { number, verdict, time, cost, items } = round;
  const edit = run.skill?.edits.findLast((tried) => tried.round === number);
  const word = verdict?.replace("-", " ") ?? edit?.verdict ?? (run.isDriven && number === run.rounds ? "running" : "");
  const mark = MARKS[word];
  return (
    <li class="round">
      <span class={`mark ${toneOf(word)}`}>{mark && <Icon name={mark} />}</span>
      <header>
        <h2>{number > 0 ? `Round ${number}` : run.rounds > 0 || run.isDriven ? "Start" : "What happened"}</h2>
        {word && <Badge word={word} />}
        {number === run.rubric?.best && <span class="tag best">best version</span>}
        <span class="effort">{dotted(time, cost)}</span>
      </header>
      {stretchesOf(items, ({ kind }) => kind).map(([kind, stretch], index) =>
        kind === "call" ? (
          <Calls key={index} calls={stretch.flatMap((item) => (item.kind === "call" ? item.call : []))} />
        ) : (
          stretch.map((item, place) => <Lines key={`${index}/${place}`} run={run} item={item} />)
        ),
      )}
    </li>
  );
}

function Lines({ run, item }: { run: RunView; item: ItemView }): VNode | null {
  if (item.kind !== "lines") return null;
  const { lines, diff, checks = [], screenshots = [], buildersOfRound } = item;
  const draw = (shown: LinesView["lines"]): VNode[] =>
    shown.map((line, index) => <Line key={index} run={run} line={line} />);
  return (
    <>
      {stretchesOf(lines, ({ list }) => list).map(([list, stretch], index) => (
        <div key={index} class="lines">
          <LongList items={stretch} atOnce={list ? LISTED_AT_ONCE : Number.POSITIVE_INFINITY}>
            {draw}
          </LongList>
        </div>
      ))}
      <Checks checks={checks} />
      {buildersOfRound && (
        <a class="onward" href={`#/runs/${run.id}/builders?round=${buildersOfRound}`} data-item>
          Compare the builders
        </a>
      )}
      {diff && <FoldedDiff title="Diff" run={run} name={diff} />}
      {screenshots.length > 0 && (
        <Disclosure title={plural(screenshots.length, "screenshot")}>
          <Screenshots run={run} screenshots={screenshots} />
        </Disclosure>
      )}
    </>
  );
}

function Line({ run, line: { tone, text, diff } }: { run: RunView; line: LinesView["lines"][number] }): VNode {
  return (
    <div class={`line ${tone}`}>
      {tone !== "plain" && tone !== "heading" && <Icon name={tone} />}
      <Prose text={text} /> {diff && <FoldedDiff title="The edit" run={run} name={diff} />}
    </div>
  );
}
