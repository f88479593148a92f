import { expect, test } from "vitest";
import { formatTime, parseTime } from "../../../../src/loops/reflect/schedule/time.ts";

test.each([
  ["2:00", "02:00"],
  ["02:30", "02:30"],
  ["23:59", "23:59"],
  ["0", "00:00"],
  ["0230", "02:30"],
  ["230", "02:30"],
  ["2h", "02:00"],
  ["2h30", "02:30"],
  ["2am", "02:00"],
  [" 2.30 P.M. ", "14:30"],
  ["12am", "00:00"],
  ["12:15pm", "12:15"],
  ["midnight", "00:00"],
  ["noon", "12:00"],
])("%j is %s", (typed, meant) => {
  expect(formatTime(parseTime(typed))).toBe(meant);
});

test.each(["", "24:00", "2:60", "2:5", "13pm", "0am", "-1", "tonight", "0 2 * * *"])("%j is refused", (typed) => {
  expect(() => parseTime(typed)).toThrow(`--at "${typed}" is not a time of day.`);
});
