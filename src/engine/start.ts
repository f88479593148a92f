import type { Config } from "../config/schema.ts";
import { readLessons } from "../memory/guidance.ts";
import type { Project } from "../workspace/project.ts";
import { beginWorkspace } from "../workspace/workspace.ts";
import { DEFAULT_LIMITS } from "./budget.ts";
import { defaultAgent } from "./calls/casting.ts";
import { agentsOfUnknownCost, requireAgents, requireKnownCost } from "./calls/preflight.ts";
import { promptOf } from "./calls/role.ts";
import { drive, type Observer } from "./drive.ts";
import type { Charter, Entry } from "./events.ts";
import { Journal } from "./records/journal.ts";
import { Lock } from "./records/lock.ts";
import { JOURNAL_VERSION } from "./records/read-journal.ts";
import { Recorder } from "./records/recorder.ts";
import { Records } from "./records/records.ts";
import { type RunState, stateOf } from "./records/state.ts";
import type { Loop } from "./run.ts";

interface NewRun<Input> {
  project: Project;
  config: Config;
  objective: string;
  input: Input;
  /** In place of `.pawl/runs`, for a run that must leave nothing in the project. */
  recordsFolder?: string;
}

/** Drives a new run to its end. Whatever can be known to be wrong beforehand is refused with nothing written. */
export async function startRun<Input>(
  loop: Loop<Input>,
  request: NewRun<Input>,
  observer: Observer,
): Promise<RunState> {
  const { project } = request;
  const terms = termsOf(loop, request);
  const records = Records.forNewRun(project, request.recordsFolder);
  const { run } = records;
  records.create();
  const origin = loop.needsWorkspace === false ? null : await beginWorkspace(project, run);

  const lock = await Lock.take(records);
  try {
    const at = new Date().toISOString();
    const first: Entry = { type: "run-started", version: JOURNAL_VERSION, run, ...terms, origin, at, workMs: 0 };
    const journal = new Journal(records.journal);
    journal.append(first, { sync: true });
    const state = stateOf([first], run);
    observer.onEntry(first, state);
    await drive(loop, new Recorder(records, journal, lock, state, observer.onEntry), [], observer);
    return state;
  } finally {
    lock.release();
  }
}

function termsOf<Input>(loop: Loop<Input>, request: NewRun<Input>): Omit<Charter, "run" | "origin"> {
  const { project, objective, input } = request;
  const roles = loop.roles(input);
  const config = { ...request.config, agent: roles.length > 0 ? defaultAgent(request.config) : undefined };
  if (config.limits.maxCost !== undefined) requireKnownCost(config, roles, project.home);
  if (config.executor?.type !== "temporal") requireAgents(config, roles, project.home);
  return {
    loop: loop.name,
    objective,
    input,
    config,
    limits: { ...DEFAULT_LIMITS, ...loop.limits, ...config.limits },
    unpriced: agentsOfUnknownCost(config, roles, project.home),
    prompts: Object.fromEntries(roles.map((role) => [role.name, promptOf(role, project.home)])),
    lessons: readLessons(project.home),
  };
}
