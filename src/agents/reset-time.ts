import { DAY, HOUR, MINUTE, parseDuration } from "../system/duration.ts";

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

const EPOCH = /\|(\d{10})\b/;
const DELAY = /(?:try again|retry|resets?) (?:in|after) ((?:\d+(?:\.\d+)? ?[a-z]+ ?)+)/i;
const CLOCK = new RegExp(
  [
    "(?:try again|resets?)(?: at| on)? ",
    `(?:(?<month>${MONTHS.join("|")})[a-z]* (?<day>\\d{1,2})(?:st|nd|rd|th)?,? (?:(?<year>\\d{4}),? )?(?:at )?)?`,
    "(?<hour>\\d{1,2})(?=:|\\s?[ap]m)(?::(?<minute>\\d\\d))?\\s?(?<half>[ap]m)?",
    "(?: \\((?<zone>[\\w/+-]+)\\))?",
  ].join(""),
  "i",
);

/** When a limit ends, in epoch milliseconds, from an agent's words: an epoch, a delay, a time of day or a date. */
export function resetTimeIn(message: string, now: number = Date.now()): number | undefined {
  const epoch = EPOCH.exec(message)?.[1];
  if (epoch) return Number(epoch) * 1000;
  const delay = parseDuration(DELAY.exec(message)?.[1] ?? "");
  if (delay) return now + delay;
  const clock = CLOCK.exec(message)?.groups;
  return clock && nextTimeOnClock(clock, now);
}

function nextTimeOnClock(stated: Record<string, string | undefined>, now: number): number | undefined {
  const { month, day, year, hour, minute = 0, half, zone } = stated;
  const today = new Date(now + offsetAt(now, zone));
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hour);
  const timeOfDay = hours * HOUR + Number(minute) * MINUTE;
  const dateIn = (year: number): number => Date.UTC(year, MONTHS.indexOf(month?.toLowerCase() ?? ""), Number(day));
  const instantOn = (date: number): number => {
    const wall = date + timeOfDay;
    return wall - offsetAt(wall - offsetAt(wall, zone), zone);
  };
  if (year) return instantOn(dateIn(Number(year)));

  const dates = [-1, 0, 1].map((step) =>
    month ? dateIn(today.getUTCFullYear() + step) : (Math.floor(today.getTime() / DAY) + step) * DAY,
  );
  // Agents leave out the seconds, so a time that has only just passed does not mean tomorrow.
  return dates.map(instantOn).find((instant) => instant > now - 5 * MINUTE);
}

/** How far a zone's clocks are ahead of UTC. With no zone, or an unknown one, this machine's. */
function offsetAt(instant: number, timeZone: string | undefined): number {
  try {
    const wall = new Date(instant).toLocaleString("en-US", { timeZone, hourCycle: "h23" });
    return Math.round((Date.parse(`${wall} UTC`) - instant) / MINUTE) * MINUTE;
  } catch {
    return -new Date(instant).getTimezoneOffset() * MINUTE;
  }
}
