import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Observer } from "../../engine/drive.ts";
import type { RunState } from "../../engine/records/state.ts";
import { startRun } from "../../engine/start.ts";
import { reflectLoop } from "../../loops/reflect/loop.ts";
import { loadMemory } from "../../loops/reflect/memory/memory.ts";
import { overviewOf } from "../../loops/reflect/memory/overview.ts";
import { DAY, HOUR } from "../../system/duration.ts";
import { complaintOf, runProcess } from "../../system/run-process.ts";
import { runInForeground } from "../foreground.ts";
import { lessonsView } from "../views/lessons.ts";
import { DEMO_FILES, scriptedSetting } from "./demo.ts";

const INTRODUCTION = `This is pawl's real engine over three days and nights. The agents are scripted: no model is called, no key is needed.
The coder keeps making one mistake. The first rule against it will not help, pawl will notice, and the second will.
`;

const SESSIONS_A_DAY = [2, 1, 6];

export function run(scratchFolder: string, { json = false }): Promise<number> {
  const stream = json ? process.stderr : process.stdout;
  stream.write(`${INTRODUCTION}\n`);
  const next = [
    { command: "pawl reflect --no-model", purpose: "see what your own agent's logs hold" },
    { command: "pawl schedule", purpose: "have it learn from them every night" },
  ];
  return runInForeground((observer) => runNights(scratchFolder, observer, stream), { json }, { next });
}

/** Gives the state of the last. */
async function runNights(scratchFolder: string, observer: Observer, stream: NodeJS.WriteStream): Promise<RunState> {
  const root = join(scratchFolder, "shop");
  const logs = join(scratchFolder, "logs");
  mkdirSync(root);
  const { project, config } = scriptedSetting(root, "reflect/reflector.mjs");
  const night = { place: project, projectRoot: root, logs: [logs], since: null, usesModel: true, isDryRun: false };
  const firstNight = new Date().setHours(2, 0, 0, 0) - SESSIONS_A_DAY.length * DAY;

  for (let day = 0; ; day++) {
    const now = firstNight + day * DAY;
    const work = [join(DEMO_FILES, "reflect", "day.mjs"), logs, now - 16 * HOUR, SESSIONS_A_DAY[day]];
    const command = [process.execPath, ...work.map(String)];
    const worked = await runProcess({ command, cwd: root, env: process.env, timeoutMs: HOUR });
    if (worked.code !== 0) throw new Error(`The demo's logs could not be written: ${complaintOf(worked)}`);
    const request = { project, config, objective: `night ${day + 1}`, input: { ...night, now, shared: false } };
    const state = await startRun(reflectLoop, request, observer);
    if (state.ending?.status !== "done") return state;
    if (day < SESSIONS_A_DAY.length - 1) continue;
    stream.write(`\n$ pawl lessons\n${lessonsView(overviewOf(loadMemory(project, now)), stream, {})}\n`);
    return state;
  }
}
