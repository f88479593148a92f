import { resolve } from "node:path";
import { loadLoopFile } from "../../library/loop-file.ts";
import type { LoopOptions, RuleOptions } from "../../library/options.ts";
import { prepareOwnLoop } from "../../library/own-loop.ts";
import { divertConsole } from "../divert-console.ts";
import type { Flags } from "../flags.ts";
import { runInForeground } from "../foreground.ts";

export async function run(typed: string, args: string[], flags: Flags<LoopOptions & RuleOptions>): Promise<number> {
  divertConsole(flags);
  const file = resolve(typed);
  return runInForeground(await prepareOwnLoop(await loadLoopFile(file), { args, file }, flags), flags);
}
