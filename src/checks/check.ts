import { existsSync } from "node:fs";
import { join } from "node:path";
import { readTail, removeFolder } from "../system/files.ts";
import { describeExit, type Exit, startProcess, succeeded } from "../system/process.ts";
import type { ProcessBounds, Worktree } from "../workspace/worktree.ts";
import { aimAt } from "./aim.ts";
import { withVisibleFailures } from "./pipes.ts";
import { layOutReporters } from "./reports/asked.ts";
import { reportingEnvironment } from "./reports/environment.ts";
import { expectReport, type ParsedOutput } from "./reports/read.ts";
import type { TestReport, TestResult } from "./reports/report.ts";
import { findBash, withShims } from "./shims.ts";

/** A command that pawl runs. */
export interface Check {
  command: string;
  /** Where it runs, from the project's root. */
  folder: string;
  /** pawl has found it in the project, and nobody has named it. */
  isFound?: true;
  /** A failure that it has from the start, and that names no test, keeps no run from being done. */
  mayStayRed?: true | "if its program is missing";
}

export interface CheckResult {
  command: string;
  exit: Exit;
  /** None where the output says nothing of single tests. */
  report: TestReport | null;
  /** How many problems a compiler or a linter printed. None where the check passes, or prints no such list. */
  problems?: number;
  /** The useful part of the output of a check that failed. */
  excerpt: string;
  /** The file with all of its output, from the run's folder. */
  log?: string;
}

interface CheckSite extends ProcessBounds {
  worktree: Worktree;
  projectRoot: string;
  /** What the check's command goes on to run. */
  reachedCommands: string[];
  logFile: string;
}

/** Runs a check in a worktree that is ready for it. */
export async function runCheck(check: Check, site: CheckSite): Promise<CheckResult> {
  const { worktree, logFile, timeoutMs, signal } = site;
  const cwd = join(worktree.root, check.folder);
  const commands = [...new Set([check.command, ...site.reachedCommands])];
  // Under this name, coverage tools and transpilers pass over what they load from it.
  const reporters = join(worktree.reporters, "node_modules");
  const results = layOutReporters(reporters);
  const readReport = expectReport({ root: worktree.root, cwd, commands, results });
  // With CI set, runners neither wait for changes nor rewrite their snapshots.
  const env = reportingEnvironment({ CI: "true", ...worktree.environment }, reporters, commands);
  const line = aimAt(worktree.root, site.projectRoot, check.command);
  const unpiped = withVisibleFailures(line);
  const bash = unpiped === line ? null : findBash(env);
  const exit = await startProcess({
    command: bash ? [bash, "-c", unpiped] : line,
    cwd,
    env: {
      ...withShims(env, { reporters, pythonRedirect: worktree.pythonRedirect }, commands),
      PAWL_CHECK_LOG: logFile,
    },
    stdout: logFile,
    stderr: logFile,
    timeoutMs,
    signal,
    sandbox: worktree.confined(site.sandbox)?.with({ writable: [results] }) ?? null,
  }).exit;
  signal.throwIfAborted();

  const { problems, ...output } = await readReport(logFile);
  // The names of a holdout's tests are not for a builder to find.
  removeFolder(results);
  const reading = failEarlyExits(output, [cwd, worktree.root]);
  const result = { command: check.command, exit, ...reading };
  return passes(result) ? { ...result, excerpt: "" } : { ...result, ...(problems && { problems }) };
}

/** A script can hide an exit code, so a failed test counts whatever the code is. */
export function passes(result: CheckResult): boolean {
  return succeeded(result.exit) && !result.report?.totals.failed && !ranNoTest(result);
}

/** `exit code 1`, or why the exit code 0 is no pass. */
export function describeEnding(result: CheckResult): string {
  return succeeded(result.exit) && ranNoTest(result) ? "no test ran" : describeExit(result.exit);
}

/** Whether it started a test runner, and that found no test or skipped them all. */
function ranNoTest({ report }: CheckResult): boolean {
  return report !== null && report.totals.passed + report.totals.failed === 0;
}

/** As a linter fails, or a runner that cannot start: with no test to blame. */
export function failsAsWhole(result: CheckResult): boolean {
  return !passes(result) && !result.report?.totals.failed;
}

/** Whether a check that fails so at the start is let off without anyone's asking. */
export function isLetOff(check: Check | undefined, result: CheckResult): boolean {
  return check?.mayStayRed === true ? failsAsWhole(result) : check?.mayStayRed !== undefined && lacksProgram(result);
}

/** The shell's way to say that there is no such program. */
export function lacksProgram({ exit, report }: CheckResult): boolean {
  return exit.kind === "exited" && [127, 9009].includes(exit.code) && report === null;
}

/** Counts each file that exited before its tests as failed. `folders` are where its path may start. */
function failEarlyExits({ report, excerpt }: ParsedOutput, folders: string[]): ParsedOutput {
  if (!report) return { report, excerpt };
  const early = new Set(report.tests.filter((test) => endedBeforeItsTests(test, folders)));
  const tests = report.tests.map((test): TestResult => (early.has(test) ? { ...test, status: "failed" } : test));
  const { passed, failed, skipped } = report.totals;
  const totals = { passed: passed - early.size, failed: failed + early.size, skipped };
  const notes = [...early].map(({ name }) => `${name} exited before any of its tests had run.\n`);
  return { report: { tests, totals }, excerpt: notes.join("") + excerpt };
}

/** `node --test` reports a file as one passing test if it exits 0 without a word, even one that declares tests. */
function endedBeforeItsTests({ wholeFile, status, file }: TestResult, folders: string[]): boolean {
  if (!wholeFile || status !== "passed" || !file) return false;
  const path = folders.map((folder) => join(folder, file)).find(existsSync);
  const source = path && /\.[cm]?[jt]sx?$/.test(path) ? readTail(path, 256 * 1024) : "";
  return source.includes("node:test") && /^(await )?(test|it|describe|suite)\(/m.test(source);
}
