import { MINUTE } from "../../../system/duration.ts";

/** The date and the time of day where the person is: `2031-12-24` and `02:00`. */
export function localTime(time: number): { date: string; clock: string } {
  const local = new Date(time - new Date(time).getTimezoneOffset() * MINUTE).toISOString();
  return { date: local.slice(0, 10), clock: local.slice(11, 16) };
}
