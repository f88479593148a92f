import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Happening } from "../../../../agents/log-events.ts";
import { DAY } from "../../../../system/duration.ts";

const DATE = /\d{4}-\d\d-\d\d/;
/** At the start of a line, after any markup or level: a date, a date and time, or a time of day. */
const STAMP =
  /^[\s#*>[(-]*(?:[A-Z]+\]? +\[?)?(?=\d{4}-\d\d-\d\d|\d\d:\d\d)(\d{4}-\d\d-\d\d)?[T ]?(\d\d:\d\d(?::\d\d)?)?(?:[.,]\d+)?(?: ?(Z|UTC|[+-]\d\d:?\d\d)\b)?[\s\])*:|–—-]*/;
const SPEAKER = /^(?:(user|human|utilisateur)|assistant|agent)\**:\**\s*/i;
const FAILURE =
  /\b(?:\w*errors?|err|fatal|fail(?:ed|s|ure)?|\w*exception|panic|crashed|timed out|denied|refused|not found|no such file|erreur)\b|échec|échou/i;
const NO_FAILURE =
  /\b(?:no|0|zero|without|sans|aucune?) (?:\w+ )?(?:err|fail|échec)\w*|\b(?:errors?|fail\w*)[:=] ?0\b|\berror[ -]handl\w+/gi;

/**
 * Reads a log that has no format. A line has the last time written at or above it. Failing that it has the date in
 * the file's name, as late in that day as `lastWritten` allows, and failing that `lastWritten` itself.
 */
export function openPlainText(
  file: string,
  lastWritten: number,
): (line: string) => { at: number; events: Happening[] } {
  const withinDay = (date: string): number => {
    const start = Date.parse(`${date}T00:00`);
    return Math.max(start, Math.min(lastWritten, start + DAY - 1));
  };
  let day = DATE.exec(basename(file))?.[0];
  let at = (day && withinDay(day)) || lastWritten;

  return (raw) => {
    const line = stripVTControlCharacters(raw);
    const [stamp = "", date, time, zone = ""] = STAMP.exec(line) ?? [];
    day = date ?? day;
    if (day && stamp) at = (time ? Date.parse(`${day}T${time}${zone.replace("UTC", "Z")}`) : withinDay(day)) || at;
    return { at, events: eventsOf(line.slice(stamp.length).replace(/^[\s*>-]+/, "")) };
  };
}

function eventsOf(text: string): Happening[] {
  const speaker = SPEAKER.exec(text);
  if (speaker) return [{ type: speaker[1] ? "prompt" : "reply", text: text.slice(speaker[0].length) }];
  const isFailure = !text.startsWith("#") && FAILURE.test(text) && FAILURE.test(text.replace(NO_FAILURE, ""));
  return isFailure ? [{ type: "fault", text }] : [];
}
