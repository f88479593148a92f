import { nested, type OpenExecution, type RunnerReader, statusWords, totalsOfTests, wholeFile } from "../execution.ts";
import { isScriptPath } from "../paths.ts";

const ENTRY = /^( *)([✔✖⚠﹣▶]) (.*?)( \([\d.]+ms\)(?: # (.*))?| # (SKIP|TODO))?$/;
const COUNTS = statusWords({ passed: "pass", failed: "fail cancelled", skipped: "skipped todo" });

/** The `spec` reporter of node --test. It prints a test with subtests just as a suite, so neither is named. */
export function nodeSpec(execution: OpenExecution): RunnerReader {
  const suites: { title: string; failuresBefore: number }[] = [];
  let totals = totalsOfTests([]);
  let failures = 0;
  let previous = "";

  function readEntry([, indent = "", mark, title = "", ending, reason, directive]: RegExpExecArray): void {
    const depth = indent.length / 2;
    if (!Number.isInteger(depth) || depth > suites.length) return;
    if (!ending) {
      if (mark === "▶") suites.splice(depth, suites.length, { title, failuresBefore: failures });
      return;
    }
    const [closed] = suites.splice(depth);
    const status = (reason ?? directive) ? "skipped" : mark === "✖" ? "failed" : "passed";
    const failsAlone = status === "failed" && closed?.failuresBefore === failures;
    if (closed?.title === title && !failsAlone) return;
    if (status === "failed") failures++;
    const name = nested(...suites.map((suite) => suite.title), title);
    execution.add(depth === 0 && isScriptPath(title) ? wholeFile(title, status) : { name, status });
  }

  function readCount([, word = "", amount]: RegExpExecArray): void {
    const status = COUNTS.get(word);
    if (status) totals[status] += Number(amount);
    if (word !== "todo") return;
    execution.conclude(totals);
    totals = totalsOfTests([]);
  }

  return {
    line(text) {
      // The closing list of failures repeats each one below its place in the source.
      const entry = previous.startsWith("test at ") ? null : ENTRY.exec(text);
      const count = /^ℹ (\w+) (\d{1,9})$/.exec(text);
      if (entry) readEntry(entry);
      else if (count) readCount(count);
      previous = text;
    },
  };
}
