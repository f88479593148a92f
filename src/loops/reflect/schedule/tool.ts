import { MINUTE } from "../../../system/duration.ts";
import { inheritedEnvironment } from "../../../system/environment.ts";
import { PawlError } from "../../../system/errors.ts";
import { complaintOf, runProcess } from "../../../system/run-process.ts";
import { oneLine } from "../../../system/text.ts";

/** Text goes in and out as `latin1`, one character a byte, so that a crontab in any encoding comes back the same. */
export async function tryTool(command: readonly string[], input = ""): Promise<{ output: string; failure?: string }> {
  const result = await runProcess({
    command,
    cwd: process.cwd(),
    env: { ...inheritedEnvironment(), LC_ALL: "C" },
    input: Buffer.from(input, "latin1"),
    timeoutMs: MINUTE,
  });
  if (result.code === 0) return { output: result.stdout.toString("latin1") };
  return { output: "", failure: oneLine(complaintOf(result), 500) };
}

export async function runTool(command: readonly string[], input?: string): Promise<void> {
  const { failure } = await tryTool(command, input);
  if (failure === undefined) return;
  const hint = "Mend that, choose another --scheduler, or keep `pawl schedule --foreground` running.";
  throw new PawlError("surroundings", `\`${command.join(" ")}\` failed: ${failure}`, hint);
}
