import { resolve } from "node:path";
import type { OptionsOf } from "../../command/flags.ts";
import type { OWN_LOOP_FLAGS } from "../../command/shared-flags.ts";
import { loadLoopFile } from "../../library/loop-file.ts";
import { prepareOwnLoop } from "../../library/own-loop.ts";
import { divertConsole } from "../divert-console.ts";
import { runInForeground } from "../foreground.ts";

export async function run(typed: string, args: string[], flags: OptionsOf<typeof OWN_LOOP_FLAGS>): Promise<number> {
  divertConsole(flags);
  const file = resolve(typed);
  return runInForeground(await prepareOwnLoop(await loadLoopFile(file), { args, file }, flags), flags);
}
