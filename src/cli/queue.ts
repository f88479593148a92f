import type { QueuePlan } from "../command/request.ts";
import { exitCodeOf } from "../engine/views/result.ts";
import { workThrough } from "../library/queue/queue.ts";
import { openStage, watch } from "./foreground.ts";
import { tableOf } from "./views/queue.ts";

/** Shows each run of a queue as it is driven, and then how all the issues stand. */
export async function runQueue(plan: QueuePlan, { json = false }): Promise<number> {
  const stage = openStage(json);
  const { signal, stream, background } = stage;
  const result = await workThrough(plan, {
    signal,
    async watch(launch) {
      // The table has the next commands.
      await watch(launch, { ...stage, next: [] });
      stream.write("\n");
    },
    onProgress(soFar) {
      if (background && !plan.isSingle) background.queue = soFar;
    },
  });
  stream.write(tableOf(result, stream));
  if (json) process.stdout.write(`${JSON.stringify(result)}\n`);
  return exitCodeOf(result);
}
