import { join } from "node:path";
import { inheritedEnvironment } from "../../../system/environment.ts";
import { readTail } from "../../../system/files.ts";
import {
  describeExit,
  type Environment,
  type ProcessOptions,
  startProcess,
  succeeded,
} from "../../../system/process.ts";
import { oneLine, printable } from "../../../system/text.ts";
import { complaintAbout } from "./complaint.ts";

/** Unlike a project's check, an eval's has no tests to read, and one that cannot run is no failure. */
export type CommandResult = { kind: "passed" | "failed"; output: string } | { kind: "broken"; reason: string };

interface TrialSite {
  cwd: string;
  env?: Environment;
  /** Where its output is kept. */
  transcripts: string;
}

type CommandDeadline = Pick<ProcessOptions, "timeoutMs" | "signal" | "sandbox">;

const OUTPUT_BYTES = 1500;
/** A shell's ways to say that it could not start a program. */
const NOT_STARTED = [126, 127, 9009];
/** The check's own shell, not a script that the agent wrote. In a pipe, this is all that shows of a missing program. */
const SHELL_COMPLAINT = /^\/bin\/sh: .*(not found$|syntax error)/im;

/** Runs an eval's check, or the project's setup, in a trial's folder. */
export async function runInTrial(
  name: string,
  command: string,
  site: TrialSite,
  { timeoutMs, signal, sandbox }: CommandDeadline,
): Promise<CommandResult> {
  const log = join(site.transcripts, `${name}.log`);
  const env = { CI: "true", ...inheritedEnvironment(), ...site.env };
  const exit = await startProcess({ command, cwd: site.cwd, env, stdout: log, stderr: log, timeoutMs, signal, sandbox })
    .exit;
  signal.throwIfAborted();
  const output = printable(readTail(log, OUTPUT_BYTES)).trim();
  const complaint = complaintAbout(command, output);
  if (complaint) return { kind: "broken", reason: oneLine(complaint) };
  // A command with `||` may have an answer to a missing program.
  const hasFallback = command.includes("||") && succeeded(exit);
  if (exit.kind === "exited" && !NOT_STARTED.includes(exit.code) && (hasFallback || !SHELL_COMPLAINT.test(output))) {
    return { kind: exit.code === 0 ? "passed" : "failed", output };
  }
  return { kind: "broken", reason: oneLine(`${describeExit(exit)} ${output}`) };
}
