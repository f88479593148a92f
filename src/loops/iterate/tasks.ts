import type { AnyTask } from "../../engine/task.ts";
import { RATCHET_TASKS } from "../../ratchet/tasks.ts";
import { SCORING_TASKS } from "../../scoring/scorer.ts";
import { commandTask } from "./commands.ts";
import { redactTask } from "./digest.ts";
import { diffTask } from "./grading.ts";
import { turnTask } from "./lanes.ts";
import { saveWorkflowTask } from "./learner.ts";
import { commitPlanTask, writePlanTask } from "./planner.ts";
import { keptCommitsTask } from "./prove.ts";
import { detectTask, spoilTask } from "./setup.ts";
import { holdsFileTask } from "./site.ts";
import { landTask, markersTask, mergeTask } from "./trunk.ts";

export const ITERATE_TASKS: AnyTask[] = [
  ...RATCHET_TASKS,
  ...SCORING_TASKS,
  ...[commitPlanTask, writePlanTask, holdsFileTask, detectTask, spoilTask],
  ...[turnTask, commandTask, diffTask, mergeTask, markersTask, landTask],
  ...[redactTask, saveWorkflowTask, keptCommitsTask],
];
