import {
  type OpenExecution,
  type RunnerReader,
  readCounts,
  statusWords,
  type Totals,
  totalsOfTests,
} from "../execution.ts";
import type { TestResult } from "../report.ts";
import { Outline } from "./outline.ts";

const LISTED = /^( {2,})(?:([✔✓√-]|\d+\)) )?(\S.*?)(?: \(\d+ms\))?$/;
const COUNTS = statusWords({ passed: "passing", failed: "failing", skipped: "pending" });

/** Mocha's `spec` reporter. Of its other reporters, the totals. */
export function mocha(execution: OpenExecution): RunnerReader {
  const outline = new Outline();
  let summary = "";
  let inLoggedObject = false;

  function readListed([, indent = "", mark, title = ""]: RegExpExecArray): void {
    if (mark) {
      const status = mark === "-" ? "skipped" : mark.endsWith(")") ? "failed" : "passed";
      execution.add({ name: outline.nameOf(indent, title), status });
    } else if (!inLoggedObject && !/^at .*(?::\d+\)?|<anonymous>\))$/.test(title)) outline.open(indent, title);
  }

  function end(): void {
    if (summary === "") return;
    const totals = readCounts(summary, COUNTS);
    execution.conclude(totals, latest(execution.take(), totals));
    summary = "";
  }

  return {
    line(text) {
      if (/^ {2}\d+ passing \(\d+\w+\)$/.test(text)) summary = text;
      else if (summary !== "" && /^ {2}\d+ (?:pending|failing)$/.test(text)) summary += text;
      else {
        end();
        // What tests log is mixed into the listing, and its indented lines look like suites.
        if (!text.startsWith(" ")) inLoggedObject = text.endsWith("{") || text.endsWith("[");
        const listed = LISTED.exec(text);
        if (listed) readListed(listed);
      }
    },
    end,
  };
}

/** Nothing marks the start of mocha's output, so only as many lines as its summary counts are its own. */
function latest(tests: TestResult[], totals: Totals): TestResult[] {
  const seen = totalsOfTests([]);
  return tests
    .reverse()
    .filter(({ status }) => ++seen[status] <= totals[status])
    .reverse();
}
