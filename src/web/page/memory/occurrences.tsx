import type { VNode } from "preact";
import type { RuleView } from "../../views.ts";
import { plural, shortDate } from "../format.ts";
import { useWidth } from "../parts/chart.tsx";

const HEIGHT = 116;
const FLOOR = 96;
const CEILING = 28;
const LEFT = 22;
const ROOM_FOR_A_NAME = 60;

/** A bar a day: its sessions, and those among them that showed the rule's pattern. */
export function Occurrences({ rule: { days, marks } }: { rule: RuleView }): VNode {
  const { frame, width } = useWidth();
  const step = (width - LEFT) / days.length;
  const most = Math.max(1, ...days.map(({ sessions }) => sessions));
  const bar = (index: number, amount: number) => {
    const height = (amount / most) * (FLOOR - CEILING);
    return {
      x: LEFT + (index + 0.18) * step,
      y: FLOOR - height,
      width: step * 0.64,
      height,
      rx: Math.min(2, step / 4),
    };
  };
  const titleOf = ({ date, hits, sessions }: RuleView["days"][number]): string =>
    `${shortDate(date)}, ${hits} of ${plural(sessions, "session")}`;
  const events = [
    // The later one stands higher, so that its name passes over the other's line.
    { name: "reworded", at: marks.reworded, y: 9 },
    { name: "adopted", at: marks.adopted, y: 22 },
  ].flatMap(({ at, ...event }) => (at === null ? [] : { ...event, x: LEFT + at * step }));
  const active = days.filter(({ sessions }) => sessions > 0);
  return (
    <div ref={frame} class="chart">
      <svg width={width} height={HEIGHT} role="img" aria-label={`Occurrences: ${active.map(titleOf).join("; ")}`}>
        <line class="grid" x1={LEFT} x2={width} y1={FLOOR} y2={FLOOR} />
        {[0, most].map((amount) => (
          <text key={amount} x={LEFT - 6} y={bar(0, amount).y + 4} text-anchor="end">
            {amount}
          </text>
        ))}
        {days.map((day, index) => (
          <g key={day.date}>
            <title>{titleOf(day)}</title>
            <rect class="sessions" {...bar(index, day.sessions)} />
            <rect class="hits" {...bar(index, day.hits)} />
          </g>
        ))}
        {events.map(({ name, x, y }) => {
          // They face away from each other, where there is room.
          const facesLeft = name === "adopted" ? x > ROOM_FOR_A_NAME : x > width - ROOM_FOR_A_NAME;
          return (
            <g key={name}>
              <line class="event" x1={x} x2={x} y1={y - 8} y2={FLOOR} />
              <text class="event" x={x + (facesLeft ? -5 : 5)} y={y} text-anchor={facesLeft ? "end" : "start"}>
                {name}
              </text>
            </g>
          );
        })}
        {[days[0], days.at(-1)].map((day, isLast) => (
          <text key={isLast} x={isLast ? width : LEFT} y={HEIGHT - 4} text-anchor={isLast ? "end" : "start"}>
            {day && shortDate(day.date)}
          </text>
        ))}
      </svg>
      <p class="legends">
        <span class="legend hits">with the mistake</span>
        <span class="legend sessions">other sessions</span>
      </p>
    </div>
  );
}
