import { type GoalOptions, prepareGoal } from "../../library/goal.ts";
import { attend } from "../attend.ts";
import type { Flags } from "../flags.ts";

export async function run(objective: string | undefined, flags: Flags<GoalOptions>): Promise<number> {
  return attend(await prepareGoal(objective, flags), flags);
}
