import type { VNode } from "preact";
import type { MatterView, RunRow } from "../views.ts";
import { Matters } from "./decisions/matters.tsx";
import { clockOf, dayOf, plural, stretchesOf } from "./format.ts";
import { Badge } from "./parts/badge.tsx";
import { Choice, Select } from "./parts/choice.tsx";
import { Icon } from "./parts/icon.tsx";
import { Empty, Pending, Problem } from "./parts/placeholders.tsx";
import { LongList } from "./parts/reveal.tsx";
import { Commands, Facts } from "./parts/text.tsx";
import { linkWith, replaceRoute, useTitle } from "./route.ts";
import { useAnswer } from "./source.ts";

const isActive = ({ status }: RunRow): boolean => status === "running" || status === "waiting";

const GROUPS: { value: string; name: string; holds(row: RunRow): boolean }[] = [
  { value: "", name: "All", holds: () => true },
  { value: "running", name: "Running", holds: isActive },
  { value: "done", name: "Done", holds: ({ status }) => status === "done" },
  { value: "unfinished", name: "Not done", holds: (row) => row.status !== "done" && !isActive(row) },
  { value: "failed", name: "Failed", holds: ({ status }) => status === "failed" },
  { value: "unapplied", name: "Unapplied", holds: (row) => row.changes === "unapplied" && !isActive(row) },
];

const FIRST_STEPS = [
  { command: 'pawl goal "…" --check "npm test"', purpose: "work until an objective holds" },
  { command: "pawl review README.md", purpose: "have four critics read a file" },
  { command: "pawl reflect --no-model", purpose: "see what your agent gets wrong" },
];

export function RunsPage({ query }: { query: URLSearchParams }): VNode {
  const { view: rows, problem } = useAnswer<RunRow[]>("runs", "live");
  const waiting = useAnswer<MatterView[]>("matters", "live");
  const matters = waiting.view ?? [];
  useTitle(matters.length > 0 ? `(${matters.length}) Runs` : "Runs");
  // Both at once, or the runs would move from under the pointer.
  if (!rows || !(waiting.view || waiting.problem)) return <Pending problem={problem} />;
  return (
    <>
      <div>
        {waiting.problem && <Problem text={waiting.problem} />}
        {matters.length > 0 && (
          <section class="needs">
            <h1>
              Needs you <small>{matters.length}</small>
            </h1>
            <Matters matters={matters} />
          </section>
        )}
      </div>
      <Runs rows={rows} query={query} />
    </>
  );
}

function Runs({ rows, query }: { rows: RunRow[]; query: URLSearchParams }): VNode {
  if (rows.length === 0) {
    return (
      <Empty title="No runs yet">
        <p>Start one in this project. It shows up here as it goes.</p>
        <Commands commands={FIRST_STEPS} />
      </Empty>
    );
  }

  const { text = "", loop = "", status = "" } = Object.fromEntries(query);
  const filter = (changes: Record<string, string>): void => replaceRoute(linkWith(changes));
  const found = rows.filter((row) => (!loop || row.loop === loop) && mentions(row, text));
  const shown = found.filter(
    (row) => GROUPS.find(({ value }) => value === status)?.holds(row) ?? row.status === status,
  );
  return (
    <>
      <h1>Runs</h1>
      <div class="filters">
        <Choice
          label="Status"
          options={GROUPS.map((group) => ({ ...group, count: found.filter(group.holds).length }))}
          chosen={status}
          onChoose={(status) => filter({ status })}
        />
        <label class="search">
          <Icon name="search" />
          <input
            type="search"
            placeholder="Filter"
            aria-label="Filter"
            data-key="/"
            value={text}
            onInput={(event) => filter({ text: event.currentTarget.value })}
          />
          <kbd>/</kbd>
        </label>
        <Select
          label="Exact status"
          all="Any status"
          options={rows.map((row) => row.status)}
          chosen={status}
          onChoose={(status) => filter({ status })}
        />
        <Select
          label="Loop"
          all="All loops"
          options={rows.map((row) => row.loop)}
          chosen={loop}
          onChoose={(loop) => filter({ loop })}
        />
      </div>
      {shown.length === 0 && (
        <Empty title="No run fits">
          <a href="#/">Show all {plural(rows.length, "run")}</a>
        </Empty>
      )}
      <LongList items={shown} atOnce={100}>
        {(some) =>
          stretchesOf(some, ({ startedAt }) => (startedAt ? dayOf(startedAt) : "Unknown")).map(([day, ofDay]) => (
            <Day key={ofDay.at(-1)?.id} day={day} rows={ofDay} />
          ))
        }
      </LongList>
    </>
  );
}

function Day({ day, rows }: { day: string; rows: RunRow[] }): VNode {
  return (
    <section class="day">
      <header>
        <h2>{day}</h2>
        <span>Time</span>
        <span>Cost</span>
      </header>
      <ul class="card">
        {rows.map((row) => (
          <li key={row.id}>
            <Row row={row} />
          </li>
        ))}
      </ul>
    </section>
  );
}

function Row({ row }: { row: RunRow }): VNode {
  const { id, status, loop, objective, startedAt, rounds, changes, time, cost } = row;
  // Every command takes the end of an id.
  const shortId = id.split("-").at(-1);
  const facts = [startedAt && clockOf(startedAt), rounds > 0 && plural(rounds, "round"), shortId];
  return (
    <a class="run-row" href={`#/runs/${id}`} data-item>
      <Badge word={status} />
      <span class="objective">{objective}</span>
      <Facts lead={loop} facts={facts} />
      {changes !== "none" && !isActive(row) && (
        <span class={changes === "unapplied" ? "tag unapplied" : "tag"}>{changes}</span>
      )}
      <span class="time">{time}</span>
      <span class={cost === "unknown" ? "cost faint" : "cost"}>{cost}</span>
    </a>
  );
}

function mentions({ id, loop, status, objective }: RunRow, text: string): boolean {
  const all = `${id} ${loop} ${status} ${objective}`.toLowerCase();
  return text
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}
