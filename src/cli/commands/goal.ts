import { type GoalOptions, prepareGoal } from "../../library/goal.ts";
import type { Flags } from "../flags.ts";
import { runInForeground } from "../foreground.ts";

export async function run(objective: string | undefined, flags: Flags<GoalOptions>): Promise<number> {
  return runInForeground(await prepareGoal(objective, flags), flags);
}
