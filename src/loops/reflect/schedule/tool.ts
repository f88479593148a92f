import { spawnSync } from "node:child_process";
import { MINUTE } from "../../../system/duration.ts";
import { inheritedEnvironment } from "../../../system/environment.ts";
import { PawlError } from "../../../system/errors.ts";
import { oneLine } from "../../../system/text.ts";

/** Text goes in and out as `latin1`, one character a byte, so that a crontab in any encoding comes back the same. */
export function tryTool([program = "", ...args]: readonly string[], input = ""): { output: string; failure?: string } {
  const env = { ...inheritedEnvironment(), LC_ALL: "C" };
  const options = { env, input: Buffer.from(input, "latin1"), timeout: MINUTE };
  const { status, stdout, stderr, error } = spawnSync(program, args, options);
  if (status === 0 && !error) return { output: stdout.toString("latin1") };
  return { output: "", failure: oneLine(stderr?.toString() || error?.message || `exit code ${status}`, 500) };
}

export function runTool(command: readonly string[], input?: string): void {
  const { failure } = tryTool(command, input);
  if (failure === undefined) return;
  const hint = "Mend that, choose another --scheduler, or keep `pawl schedule --foreground` running.";
  throw new PawlError("surroundings", `\`${command.join(" ")}\` failed: ${failure}`, hint);
}
