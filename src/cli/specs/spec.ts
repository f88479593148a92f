import type { Option } from "commander";

/** All that is known of a command before its code is loaded. */
export interface CommandSpec {
  /** The name and its arguments, as `--help` shows them. */
  usage: string;
  summary: string;
  example: string;
  flags?: Option[];
  /** The module's `run` takes the arguments and then the flags, and gives the exit code. */
  load(): Promise<{ run(...args: never[]): Promise<number> }>;
}

export interface LoopSpec extends CommandSpec {
  loadDemo(): Promise<{ run(scratchFolder: string, flags: { json?: boolean }): Promise<number> }>;
}
