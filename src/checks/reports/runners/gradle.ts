import { type OpenExecution, type RunnerReader, readCounts, statusWords } from "../execution.ts";

const TEST = /^([^\s>].*) (PASSED|FAILED|SKIPPED)$/;
const STATUSES = statusWords({ passed: "PASSED", failed: "FAILED failed", skipped: "SKIPPED skipped" });

/** Gradle names and counts tests only when some fail, unless `testLogging` asks for more. Its XML files name all. */
export function gradle(execution: OpenExecution): RunnerReader {
  return {
    line(text) {
      const [, name = "", word = ""] = (text.endsWith("ED") && TEST.exec(text)) || [];
      const status = STATUSES.get(word);
      const completed = /^(\d{1,9}) tests? completed, \d+ failed/.exec(text);
      if (status && name.includes(" > ")) execution.add({ name, status });
      else if (completed) {
        const { failed, skipped } = readCounts(text, STATUSES);
        execution.conclude({ passed: Number(completed[1]) - failed - skipped, failed, skipped });
      } else if (/^BUILD (?:SUCCESSFUL|FAILED) in /.test(text)) execution.concludeIfAny();
    },
  };
}
