import { readTail } from "../../system/files.ts";
import { readLines } from "../../system/lines.ts";
import type { Environment } from "../../system/process.ts";
import { printable } from "../../system/text.ts";
import type { TestReport } from "./report.ts";

export interface CheckSite {
  /** The checkout's root. */
  root: string;
  /** Where the check runs. */
  cwd: string;
  /** The check's command and the package scripts it reaches, to find report paths in. */
  commands: string[];
}

/** Call before the check starts; call the result once it has ended, with the file holding its stdout and stderr. */
export function expectReport(
  site: CheckSite,
): (outputFile: string) => Promise<{ report: TestReport | null; excerpt: string }> {
  return async (outputFile) => {
    const report: TestReport = { tests: [], totals: { passed: 0, failed: 0, skipped: 0 } };
    await readLines(outputFile, (line) => {
      const [, not, title, skip] = /^ *(not )?ok \d+ - (.*?)( # (?:SKIP|TODO).*)?$/.exec(line) ?? [];
      if (title === undefined) return;
      const status = skip ? "skipped" : not ? "failed" : "passed";
      const name = title.replace(`${site.root}/`, "");
      report.tests.push(name === title ? { name, status } : { name, status, file: name, wholeFile: true });
      report.totals[status]++;
    });
    return { report: report.tests.length > 0 ? report : null, excerpt: printable(readTail(outputFile, 4000)) };
  };
}

/** The check's environment, with what makes runners name every test without changing what they run. */
export function reportingEnvironment(env: Environment): Environment {
  return env;
}
