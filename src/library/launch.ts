import type { EndedRun, RunPlan } from "../command/request.ts";
import type { Observer } from "../engine/drive.ts";
import { Records } from "../engine/records/records.ts";
import type { RunState } from "../engine/records/state.ts";
import { startRun } from "../engine/start.ts";
import { readLessons } from "../loops/reflect/memory/guidance.ts";
import type { Project } from "../workspace/project.ts";
import { offering } from "./offer.ts";

/** A run, new or resumed, that waits only for someone to watch it. */
export interface Launch {
  project: Project;
  start(observer: Observer): Promise<RunState>;
}

export function launchOf<Input>(plan: RunPlan<Input>): Launch {
  const { loop, project, around = (start) => start() } = plan;
  async function startWith(observer: Observer, recordsFolder?: string): Promise<EndedRun> {
    const inherited = plan.inherited ?? project.earlier?.inheritance;
    const state = await startRun(
      loop,
      { ...plan, lessons: readLessons(project.home), recordsFolder, inherited },
      offering(observer),
    );
    return { state, folder: new Records(project, state.manifest.run, recordsFolder).folder };
  }
  return { project, start: async (observer) => (await around((folder) => startWith(observer, folder))).state };
}
