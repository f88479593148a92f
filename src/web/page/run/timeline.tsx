import type { VNode } from "preact";
import type { CallRow, ItemView, RoundView, RunView } from "../../views.ts";
import { dotted, stretchesOf } from "../format.ts";
import { Badge, toneOf } from "../parts/badge.tsx";
import { Icon, type IconName } from "../parts/icon.tsx";
import { Pending } from "../parts/placeholders.tsx";
import { Disclosure, LongList } from "../parts/reveal.tsx";
import { Prose } from "../parts/text.tsx";
import { linkWith } from "../route.ts";
import { useAnswer } from "../source.ts";
import { Diff } from "./diff.tsx";

const MARKS: Record<string, IconName> = {
  kept: "good",
  proven: "good",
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
      <Pager page={page} pages={run.pages} />
      {rounds ? (
        <ol class="timeline">
          {rounds.map((round) => (
            <Round key={round.number} run={run} round={round} />
          ))}
        </ol>
      ) : (
        <Pending problem={problem} />
      )}
      {rounds && <Pager page={page} pages={run.pages} />}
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

function Calls({ calls }: { calls: CallRow[] }): VNode {
  const chip = ({ number, key, role, status, time }: CallRow): VNode => (
    <a key={number} class={`call ${status}`} href={linkWith({ call: number })} title={key} data-item>
      {role}
      <small>{status === "answered" ? time : `${status} ${time}`}</small>
    </a>
  );
  return (
    <div class="calls">
      <LongList items={calls.filter(({ status }) => status !== "running")} atOnce={12}>
        {(shown) => shown.map(chip)}
      </LongList>
      {calls.filter(({ status }) => status === "running").map(chip)}
    </div>
  );
}

function Lines({ run, item }: { run: RunView; item: ItemView }): VNode | null {
  if (item.kind !== "lines") return null;
  return (
    <>
      {item.lines.map(({ tone, text }, index) => (
        <p key={index} class={`line ${tone}`}>
          {tone !== "plain" && tone !== "heading" && <Icon name={tone} />}
          <Prose text={text} />
        </p>
      ))}
      {item.commit && (
        <Disclosure title="Diff">
          <Diff run={run} commit={item.commit} />
        </Disclosure>
      )}
    </>
  );
}

function Pager({ page, pages }: { page: number; pages: number }): VNode | null {
  if (pages <= 1) return null;
  const link = (name: string, to: number): VNode =>
    to === page || to < 1 || to > pages ? (
      <span class="faint">{name}</span>
    ) : (
      <a href={linkWith({ page: to })}>{name}</a>
    );
  return (
    <nav class="pager" aria-label="Pages">
      {link("First", 1)}
      {link("Earlier", page - 1)}
      <b>{`Page ${page} of ${pages}`}</b>
      {link("Later", page + 1)}
      {link("Last", pages)}
    </nav>
  );
}
