import { join } from "node:path";
import { MINUTE } from "../system/duration.ts";
import { MEGABYTE, readTail } from "../system/files.ts";
import { startProcess } from "../system/process.ts";
import { temporaryFolder } from "../system/scratch.ts";
import type { CallRequest } from "./agent.ts";
import type { Cli } from "./profile.ts";

type Place = Pick<CallRequest, "env" | "signal" | "sandbox">;

/** What an agent prints for a command that needs no model and no project. */
export async function askAgent(
  command: string[],
  { env, signal, sandbox }: Place,
): Promise<{ stdout: string; stderr: string }> {
  const { path: cwd, remove } = temporaryFolder();
  try {
    const [stdout, stderr] = [join(cwd, "stdout.log"), join(cwd, "stderr.log")];
    const place = { cwd, env, stdout, stderr, sandbox: sandbox?.with({ readable: [cwd] }) ?? null };
    await startProcess({ ...place, command, timeoutMs: MINUTE, signal }).exit;
    return { stdout: readTail(stdout, 16 * MEGABYTE), stderr: readTail(stderr, 2000) };
  } finally {
    remove();
  }
}

/** All that an agent prints for `--version`, and the number in that. */
export async function askVersion(
  command: readonly string[],
  place: Place,
): Promise<{ output: string; version: string | undefined }> {
  const { stdout, stderr } = await askAgent([...command, "--version"], place);
  const output = stdout.slice(-2000) + stderr;
  return { output, version: /\d+\.\d+\.\d+/.exec(output)?.[0] };
}

/** The tested release that is nearest to this version. */
export function testedRelease(cli: Cli, version = ""): Pick<Cli, "installCommand" | "testedVersion"> {
  const { nextMajor } = cli;
  return nextMajor && Number.parseInt(version, 10) >= Number.parseInt(nextMajor.testedVersion, 10) ? nextMajor : cli;
}
