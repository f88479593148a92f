import type { FurtherCommand, LoopCommand } from "../command/declaration.ts";
import * as declared from "./index.ts";

export const LOOPS: LoopCommand[] = Object.values(declared).sort((a, b) => a.rank - b.rank);

export const FURTHER_COMMANDS: FurtherCommand[] = LOOPS.flatMap(({ furtherCommands = [] }) => furtherCommands);

export const DEMOS: LoopCommand[] = LOOPS.filter(({ loadDemo }) => loadDemo);

/** The names that `roles:` in pawl.yaml may cast. */
export const ROLE_NAMES: string[] = LOOPS.flatMap(({ roles }) => roles);

export function loopNamed(wanted: string): LoopCommand | undefined {
  return LOOPS.find(({ name }) => name === wanted);
}
