import type { QueuePlan } from "../command/request.ts";
import { exitCodeOf } from "../engine/views/result.ts";
import { workThrough } from "../library/queue/queue.ts";
import { openStage, watch } from "./foreground.ts";
import { formatLine } from "./views/line.ts";
import { tableOf } from "./views/queue.ts";

/** Shows each run of a queue as it is driven, and then how all the issues stand. */
export async function runQueue(plan: QueuePlan, { json = false }): Promise<number> {
  const stage = openStage(json);
  const { signal, stream, background } = stage;
  // With `--detach`, the standard output is for the id alone.
  const story = background ? process.stderr : stream;
  const result = await workThrough(plan, {
    signal,
    async watch(launch, { number, title, run }) {
      const heading = `Issue ${number}: ${title}, as run ${run} has left it`;
      if (run) story.write(`${formatLine({ tone: "heading", text: heading }, story)}\n`);
      // The table has the next commands.
      await watch(launch, { ...stage, stream: story, next: [] });
      story.write("\n");
    },
    onProgress(soFar) {
      if (background && !plan.isSingle) background.queue = soFar;
    },
  });
  stream.write(tableOf(result, stream));
  if (json) process.stdout.write(`${JSON.stringify(result)}\n`);
  return exitCodeOf(result);
}
