import { forkDetached } from "../system/detached.ts";

/** Tells the copy in the background from the command that was typed: both have the same arguments. */
const BACKGROUND_VARIABLE = "PAWL_BACKGROUND";

/** Whether this process is the copy that `--detach` has started. */
export const isInBackground: boolean = process.env[BACKGROUND_VARIABLE] === "1" && process.send !== undefined;
delete process.env[BACKGROUND_VARIABLE];

/** What the copy says once its run is under way. */
export interface Handover {
  run: string;
  /** The result so far. */
  result: Record<string, unknown>;
}

/**
 * Runs this command again in a session of its own, which outlives the terminal, and returns once its run is under
 * way. Until then the copy speaks through this process, so that one which starts no run ends as it would have here.
 */
export async function detach({ json = false }): Promise<number> {
  const copy = forkDetached({ [BACKGROUND_VARIABLE]: "1" });
  copy.stdout?.pipe(process.stdout);
  copy.stderr?.pipe(process.stderr);
  // Who gives up before seeing an id must not leave a run behind.
  process.once("SIGINT", () => copy.kill());

  const handover = await new Promise<Handover | undefined>((resolve, reject) => {
    copy.once("message", (message: Handover) => resolve(message));
    copy.once("close", () => resolve(undefined)).once("error", reject);
  });
  if (!handover) return copy.exitCode ?? 3;

  for (const stream of [copy.stdout, copy.stderr]) stream?.destroy();
  if (copy.connected) copy.disconnect();
  copy.unref();
  console.log(json ? JSON.stringify(handover.result) : handover.run);
  console.error(`Running in the background. \`pawl follow ${handover.run}\` watches it, and \`pawl stop\` ends it.`);
  return 0;
}
