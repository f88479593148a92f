import { join } from "node:path";
import type { Config } from "../../config/schema.ts";
import { PawlError } from "../../system/errors.ts";
import { inScratchFolder } from "../../system/scratch.ts";
import type { Courier } from "../../workspace/courier.ts";
import type { Project } from "../../workspace/project.ts";
import { localExecutor } from "../local-executor.ts";
import { Records } from "../records/records.ts";
import type { AnyTask } from "../task.ts";
import { pack, unpack } from "./parcel.ts";
import { orderSchema, resultRef, type Ticket } from "./protocol.ts";
import type { Workshop } from "./workshop.ts";

/** What a worker has. */
export interface Outpost {
  project: Project;
  config: Config;
  tasks: readonly AnyTask[];
  courier: Courier;
  workshop: Workshop;
}

/** Fetches a step's parcel, runs its task here, and sends back the output with its transcripts and commits. */
export function runErrand(
  { project, config: own, tasks, courier, workshop }: Outpost,
  ticket: Ticket,
  signal: AbortSignal,
  show: (text: string) => void,
): Promise<Ticket> {
  return inScratchFolder(async (scratch) => {
    const [, , run = ""] = ticket.ref.split("/");
    const parcel = await courier.receive(ticket, signal, ticket.ref.replace(run, workshop.nameOf(run)));
    const order = orderSchema.parse(unpack(parcel, (index) => join(scratch, `folder-${index}`)));
    const { request, terms } = order;
    const task = tasks.find(({ name, luggage }) => name === request.task && luggage);
    if (!task) {
      const hint = "Run the same pawl on every machine, and give `pawl worker` the file of a loop of your own.";
      throw new PawlError("usage", `There is no task "${request.task}".`, hint);
    }

    const config = { ...own, prices: { ...own.prices, ...terms.prices }, sandbox: terms.sandbox || own.sandbox };
    const records = new Records(project, run, scratch);
    const output = await workshop.serve(order, (workspace) => {
      const onActivity = ({ text }: { text?: string }): void => show(text ?? "sending its result");
      return localExecutor(1, { workspace, config, records, onActivity }).execute(task, request, signal);
    });
    signal.throwIfAborted();
    // The task has made this output from that input.
    const { commits = [], folders = [] } = task.yields?.(output as never, request.input as never) ?? {};
    const result = pack(output ?? null, [records.transcripts(request.key), ...folders]);
    return courier.send(resultRef(ticket), result, commits, signal);
  });
}
