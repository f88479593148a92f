import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Tone } from "./badge.tsx";

interface Dot {
  x: number;
  /** None where there was nothing to measure. */
  y: number | null;
  /** What it stands for, in words. */
  title: string;
  /** It did not count, so the line stays level here. */
  isAside?: boolean;
  isBest?: boolean;
}

interface Props {
  label: string;
  dots: Dot[];
  /** The first and the last are the ends of the scale. */
  ticks: { y: number; name: string }[];
  goal?: { y: number; name: string };
  nameOfX(x: number): string;
  /** A value holds until the next. */
  isStepped?: boolean;
  height?: number;
}

const MARGIN = { right: 12, top: 10, bottom: 24 };
const ROOM_FOR_A_DIGIT = 6.5;
const INSET = 14;
const ROOM_FOR_A_NAME = 44;
const ROOM_FOR_A_DOT = 9;

export function LineChart({ label, dots, ticks, goal, nameOfX, isStepped, height = 132 }: Props): VNode {
  const { frame, width } = useWidth();
  const left = 14 + ROOM_FOR_A_DIGIT * Math.max(3, ...ticks.map(({ name }) => name.length));
  const xOf = scale([dots[0]?.x, dots.at(-1)?.x], [left + INSET, width - MARGIN.right - INSET]);
  const yOf = scale([ticks[0]?.y, ticks.at(-1)?.y], [height - MARGIN.bottom, MARGIN.top]);
  const line = lineThrough(dots, isStepped);
  const points = line.map(({ x, y }) => `${xOf(x)},${yOf(y)}`).join(" ");
  const [from, to] = [line[0], line.at(-1)].map((dot) => `${xOf(dot?.x ?? 0)},${height - MARGIN.bottom}`);
  const across = (y: number) => ({ x1: left, x2: width - MARGIN.right, y1: yOf(y), y2: yOf(y) });
  const stride = Math.ceil((dots.length * ROOM_FOR_A_NAME) / width);
  return (
    <div ref={frame} class="chart">
      <svg
        width={width}
        height={height}
        role="img"
        aria-label={`${label}: ${dots.map(({ title }) => title).join("; ")}`}
      >
        {ticks.map(({ y, name }) => (
          <g key={y}>
            <line class="grid" {...across(y)} />
            <text x={left - 8} y={yOf(y) + 4} text-anchor="end">
              {name}
            </text>
          </g>
        ))}
        <polygon class="area" points={`${from} ${points} ${to}`} />
        <polyline class="line" points={points} />
        {goal && <line class="goal" {...across(goal.y)} />}
        {dots.map(({ x, y, title, isAside, isBest }, index) => (
          <g key={x}>
            <title>{title}</title>
            {y === null ? (
              <text class="absent" x={xOf(x)} y={MARGIN.top + 4} text-anchor="middle">
                ×
              </text>
            ) : (
              <circle
                class={isBest ? "best" : isAside ? "aside" : ""}
                cx={xOf(x)}
                cy={yOf(y)}
                r={dots.length * ROOM_FOR_A_DOT > width ? 1.5 : 3.5}
              />
            )}
            {index % stride === 0 && (
              <text x={xOf(x)} y={height - 5} text-anchor="middle">
                {nameOfX(x)}
              </text>
            )}
          </g>
        ))}
      </svg>
      {goal && (
        <p class="legends">
          <span class="legend goal">{goal.name}</span>
        </p>
      )}
    </div>
  );
}

function lineThrough(dots: Dot[], isStepped = false): { x: number; y: number }[] {
  let level: number | null = null;
  return dots.flatMap(({ x, y, isAside }) => {
    const before = isStepped ? level : null;
    if (!isAside) level = y ?? level;
    return [before, level ?? y].flatMap((height) => (height === null ? [] : { x, y: height }));
  });
}

interface MeterProps {
  share: number;
  interval?: { low: number; high: number };
  tone?: Tone;
}

/** A share of the width that it is given. */
export function Meter({ share, interval, tone = "active" }: MeterProps): VNode {
  return (
    <span class={`meter ${tone}`}>
      <span style={{ width: `${share * 100}%` }} />
      {interval && <i style={{ left: `${interval.low * 100}%`, right: `${(1 - interval.high) * 100}%` }} />}
    </span>
  );
}

/** A chart is drawn at its real size, since one that was scaled would scale its text. */
export function useWidth(): { frame: RefObject<HTMLDivElement | null>; width: number } {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(300);
  useLayoutEffect(() => {
    const measure = (): void => setWidth((known) => frame.current?.clientWidth || known);
    const observer = new ResizeObserver(measure);
    if (frame.current) observer.observe(frame.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return { frame, width };
}

function scale([low = 0, high = 0]: (number | undefined)[], [from, to]: [number, number]): (value: number) => number {
  return (value) => from + (to - from) * (high === low ? 0.5 : (value - low) / (high - low));
}
