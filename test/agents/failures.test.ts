import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { classify } from "../../src/agents/failures.ts";
import { resetTimeIn } from "../../src/agents/reset-time.ts";
import { HOUR, MINUTE } from "../../src/system/duration.ts";

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["Claude AI usage limit reached|1798221824", "2026-12-25T18:03:44Z"],
  ["You've hit your 5-hour limit · resets 6:03pm (UTC)", "2026-12-25T18:03:00Z"],
  ["resets 3am (Asia/Kolkata)", "2026-12-25T21:30:00Z"],
  ["resets Jan 2 at 9am (America/New_York)", "2027-01-02T14:00:00Z"],
  ["resets 7pm (Nowhere/Known)", "2026-12-25T18:00:00Z"],
  ["or try again at 6:07 PM.", "2026-12-25T17:07:00Z"],
  ["try again at 6:00 PM.", "2026-12-25T17:00:00Z"],
  ["try again at 12:04 PM.", "2026-12-26T11:04:00Z"],
  ["try again at 23:15", "2026-12-25T22:15:00Z"],
  ["try again at Sep 18th, 2027 12:04 AM.", "2027-09-17T22:04:00Z"],
  ["Suggested retry after 3600s.", "2026-12-25T18:00:30Z"],
  ["Your quota will reset after 2h3m4s.", "2026-12-25T19:03:34Z"],
  ["try again in 4 days 2 hours 1 minute.", "2026-12-29T19:01:30Z"],
  ["Try again in 5 minutes or upgrade", "2026-12-25T17:05:30Z"],
  ["Please try again later.", undefined],
  ["connection reset 3 times", undefined],
])("in Berlin at 18:00:30, %s", (message, expected) => {
  vi.stubEnv("TZ", "Europe/Berlin");
  expect(resetTimeIn(message, Date.parse("2026-12-25T17:00:30Z"))).toBe(expected && Date.parse(expected));
});

test("a time of day is the next one on that zone's clocks", () => {
  const zones = fc.constantFrom("UTC", "Pacific/Kiritimati", "America/Los_Angeles", "Asia/Kathmandu");
  const minutes = fc.integer({ min: 29_900_000, max: 31_000_000 });
  const property = fc.property(zones, minutes, fc.nat(22 * 60), (timeZone, minute, wait) => {
    const reset = (minute + wait) * MINUTE;
    const clock = new Date(reset).toLocaleTimeString("en-US", { timeZone, timeStyle: "short" });
    expect(resetTimeIn(`resets ${clock} (${timeZone})`, minute * MINUTE)).toBe(reset);
  });
  fc.assert(property, { seed: 20261225 });
});

test.each([
  ["Credit balance is too low", {}, "setup"],
  ["Quota exceeded. Check your plan and billing details.", {}, "setup"],
  ["You exceeded your current quota: insufficient_quota", { status: 429 }, "setup"],
  ["error: unknown option '--json-schema'", {}, "setup"],
  ["Not logged in · Please run /login", {}, "login"],
  ["Missing environment variable: `MY_KEY`.", {}, "login"],
  ["You’ve hit your usage limit.", {}, "usage-limit"],
  ["Too many requests for this API key", { status: 429 }, "overload"],
  ["Resource has been exhausted. Suggested retry after 2s.", {}, "overload"],
  ["Too many requests", { status: 429, resetsAt: Date.now() + HOUR }, "usage-limit"],
  ["We’re currently experiencing high demand", {}, "overload"],
  ["exit code 1: TypeError: x is not a function\n    at run (cli.js:401:500)", {}, "crash"],
])("%s", (message, facts, kind) => {
  expect(classify(message, facts).kind).toBe(kind);
});
