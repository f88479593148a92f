import type { PreparedCommand } from "../command/declaration.ts";
import { prepareCommand } from "../library/prepare.ts";
import { printable } from "../system/text.ts";

/** Does what a loop's command has prepared, and gives the exit code. */
export async function runPrepared(
  command: PreparedCommand,
  words: string[],
  options: { json?: boolean },
): Promise<number> {
  const prepared = await prepareCommand(command, words, options);
  if (prepared.kind === "printout") console.log(options.json ? JSON.stringify(prepared.json) : prepared.text);
  for (const warning of prepared.warnings ?? []) console.error(printable(warning));
  if (prepared.kind === "printout") return 0;

  if (prepared.kind === "queue") return (await import("./queue.ts")).runQueue(prepared, options);

  // The engine is loaded only for a run.
  const [{ launchOf }, { runInForeground }] = await Promise.all([
    import("../library/launch.ts"),
    import("./foreground.ts"),
  ]);
  return runInForeground(launchOf(prepared), options);
}
