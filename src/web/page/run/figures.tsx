import type { VNode } from "preact";
import type { Point, RunView } from "../../views.ts";
import { compact, dotted, figure, plural } from "../format.ts";
import { LineChart, Meter } from "../parts/chart.tsx";

export function Figures({ run }: { run: RunView }): VNode {
  const { metrics, tests, scores, target, rubric, roles, isPriced, standing } = run;
  return (
    <aside class="figures">
      {metrics.map((readings, index) => (
        <Metric key={index} readings={readings} />
      ))}
      <ByRound title="Score" points={scores} target={target} best={rubric?.best} />
      <ByRound title={`${standing?.tests === null ? "Checks" : "Tests"} passing`} points={tests} target={null} />
      {roles.length > 0 && <Roles roles={roles} isPriced={isPriced} />}
    </aside>
  );
}

interface ByRoundProps {
  title: string;
  points: Point[];
  target: number | null;
  /** The round whose version is the result. */
  best?: number | null;
}

function ByRound({ title, points, target, best }: ByRoundProps): VNode | null {
  if (points.length === 0) return null;
  const most = Math.max(1, ...points.map(({ of }) => of));
  const dots = points.map(({ round, value, of, isRolledBack }) => ({
    x: round,
    y: value,
    isAside: isRolledBack,
    isBest: round === best,
    title: `${whenOf(round)}, ${value} of ${of}${isRolledBack ? ", rolled back" : ""}${round === best ? ", the best" : ""}`,
  }));
  return (
    <section class="card panel">
      <header>
        <h2>{title}</h2>
        <p class="legends">
          {dots.some(({ isBest }) => isBest) && <span class="legend best">best</span>}
          {dots.some(({ isAside }) => isAside) && <span class="legend aside">rolled back</span>}
        </p>
      </header>
      <LineChart
        label={title}
        dots={dots}
        ticks={[...new Set([0, Math.round(most / 2), most])].map((y) => ({ y, name: compact(y) }))}
        goal={target === null ? undefined : { y: target, name: `target ${target}` }}
        nameOfX={nameOfRound}
      />
    </section>
  );
}

/** Its scale spans the readings and the target, since a metric has no natural ends. */
function Metric({ readings }: { readings: RunView["metrics"][number] }): VNode | null {
  const [first] = readings;
  if (!first) return null;
  const { name, unit, direction, target } = first;
  const inUnits = (value: number): string => `${figure(value)} ${unit}`.trim();
  const values = [...readings.map(({ value }) => value), target].filter((value) => value !== null);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const dots = readings.map(({ round, value, isKept, label }) => ({
    x: round,
    y: value,
    isAside: !isKept,
    title: [whenOf(round), value === null ? "no value" : inUnits(value), round > 0 && label].filter(Boolean).join(", "),
  }));
  return (
    <section class="card panel">
      <header>
        <h2>{unit ? `${name} (${unit})` : name}</h2>
        <span class="faint">{direction === "minimize" ? "lower" : "higher"} is better</span>
      </header>
      <LineChart
        label={name}
        dots={dots}
        ticks={[...new Set(values.length > 0 ? [low, high] : [])].map((y) => ({ y, name: figure(y) }))}
        goal={target === null ? undefined : { y: target, name: `target ${inUnits(target)}` }}
        nameOfX={nameOfRound}
        isStepped
        height={170}
      />
      <p class="legends">
        {dots.some(({ isAside, y }) => isAside && y !== null) && <span class="legend aside">not kept</span>}
        {dots.some(({ y }) => y === null) && <span class="legend absent">no value</span>}
      </p>
    </section>
  );
}

function whenOf(round: number): string {
  return round === 0 ? "at the start" : `round ${round}`;
}

function nameOfRound(round: number): string {
  return round === 0 ? "start" : `${round}`;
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
