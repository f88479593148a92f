import { nested, type OpenExecution, type RunnerReader, statusWords } from "../execution.ts";
import type { TestResult, TestStatus } from "../report.ts";

const TEST = /^(FAIL: |ERROR: |UNEXPECTED SUCCESS: )?([\w.]+) \(([\w.]+)\)(?: |$)/;
const VERDICT = /(?:^| \.\.\. )(?:(ok|FAIL|ERROR)$|(expected) failure$|(unexpected) success$|(skipped) ['"])/;
const VERDICTS = statusWords({ passed: "ok", failed: "FAIL ERROR unexpected", skipped: "skipped expected" });
/** These fail as if they were tests, and are not among those that "ran". */
const FIXTURE = / > (?:setUp|tearDown)(?:Class|Module)$/;

/** Python's unittest names the tests that fail, and every test with `-v`. */
export function unittest(execution: OpenExecution): RunnerReader {
  /** A docstring, or what the test prints, comes between its name and its verdict. */
  let running: RegExpExecArray | undefined;
  let ran: number | undefined;

  function conclude(total: number, outcome: string): void {
    const amounts = [...outcome.matchAll(/(?:skipped|expected failures)=(\d{1,9})/g)];
    const skipped = amounts.reduce((sum, [, amount]) => sum + Number(amount), 0);
    // The outcome's own count of failures is of subtests.
    const failed = execution.tests.filter((test) => test.status === "failed" && !FIXTURE.test(test.name)).length;
    execution.conclude({ passed: total - failed - skipped, failed, skipped });
  }

  return {
    line(text) {
      const test = TEST.exec(text);
      if (test?.[1]) return void execution.addOnce(entry(test, "failed"));
      running = test ?? running;
      const status = running && VERDICTS.get(VERDICT.exec(text)?.slice(1).join("") ?? "");
      if (running && status) {
        execution.addOnce(entry(running, status));
        running = undefined;
      } else if (ran !== undefined && /^(?:OK|FAILED|NO TESTS RAN)(?: \(|$)/.test(text)) conclude(ran, text);
      if (text === "") return;
      const amount = /^Ran (\d{1,9}) tests? in [\d.]+s$/.exec(text)?.[1];
      ran = amount === undefined ? undefined : Number(amount);
    },
  };
}

function entry([, , method = "", place = ""]: RegExpExecArray, status: TestStatus): TestResult {
  if (place.startsWith("unittest.loader.")) return { name: method, status, wholeFile: true };
  // Since Python 3.11 the place ends with the method.
  const holder = place.endsWith(`.${method}`) ? place.slice(0, -method.length - 1) : place;
  return { name: nested(holder, method), status };
}
