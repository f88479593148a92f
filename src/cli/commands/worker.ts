import { resolve } from "node:path";
import { callTask } from "../../engine/calls/call-task.ts";
import { work } from "../../engine/temporal/worker.ts";
import { loadLoopFile } from "../../library/loop-file.ts";
import { builtInLoops } from "../../library/loops.ts";
import { openProject } from "../../library/project.ts";
import { checksTask } from "../../ratchet/tasks.ts";
import { oneLine } from "../../system/text.ts";
import { stopSignal } from "../signals.ts";

export async function run(loopFiles: string[], { concurrency = 1 }: { concurrency?: number }): Promise<number> {
  const { project, config } = await openProject({});
  const own = await Promise.all(loopFiles.map((file) => loadLoopFile(resolve(file))));
  const loops = [...(await builtInLoops()), ...own];
  await work({
    project,
    config,
    tasks: [callTask, checksTask, ...loops.flatMap(({ tasks }) => tasks)],
    slots: concurrency,
    signal: stopSignal(),
    log: (line) => console.log(oneLine(line, 1000)),
  });
  return 0;
}
