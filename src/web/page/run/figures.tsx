import type { VNode } from "preact";
import type { Point, RunView } from "../../views.ts";
import { compact, dotted, plural } from "../format.ts";
import { LineChart, Meter } from "../parts/chart.tsx";

export function Figures({ run }: { run: RunView }): VNode {
  const { tests, scores, target, roles, isPriced, standing } = run;
  return (
    <aside class="figures">
      <ByRound title="Score" points={scores} target={target} />
      <ByRound title={`${standing?.label ?? "Tests"} passing`} points={tests} target={null} />
      {roles.length > 0 && <Roles roles={roles} isPriced={isPriced} />}
    </aside>
  );
}

function ByRound({ title, points, target }: { title: string; points: Point[]; target: number | null }): VNode | null {
  if (points.length === 0) return null;
  const most = Math.max(1, ...points.map(({ of }) => of));
  const dots = points.map(({ round, value, of, isRolledBack }) => ({
    x: round,
    y: value,
    isAside: isRolledBack,
    title: `${round === 0 ? "at the start" : `round ${round}`}, ${value} of ${of}${isRolledBack ? ", rolled back" : ""}`,
  }));
  return (
    <section class="card panel">
      <header>
        <h2>{title}</h2>
        {dots.some(({ isAside }) => isAside) && <span class="legend aside">rolled back</span>}
      </header>
      <LineChart
        label={title}
        dots={dots}
        ticks={[...new Set([0, Math.round(most / 2), most])].map((y) => ({ y, name: compact(y) }))}
        goal={target === null ? undefined : { y: target, name: `target ${target}` }}
        nameOfX={(round) => (round === 0 ? "start" : `${round}`)}
      />
    </section>
  );
}

function Roles({ roles, isPriced }: Pick<RunView, "roles" | "isPriced">): VNode {
  return (
    <section class="card panel">
      <header>
        <h2>{isPriced ? "Cost by role" : "Time by role"}</h2>
        {!isPriced && <span class="faint">cost unknown</span>}
      </header>
      <ul class="roles">
        {roles.map(({ role, calls, tokens, time, cost, share }) => (
          <li key={role}>
            <span>{role}</span>
            <b>{isPriced ? cost : time}</b>
            <Meter share={share} />
            <small>
              {dotted(
                plural(calls, "call"),
                tokens > 0 && `${compact(tokens)} tokens`,
                isPriced ? time : cost !== "unknown" && cost,
              )}
            </small>
          </li>
        ))}
      </ul>
    </section>
  );
}
