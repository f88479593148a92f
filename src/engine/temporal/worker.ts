import { once } from "node:events";
import { hostname } from "node:os";
import type { Config } from "../../config/schema.ts";
import { keepAwake, startWatchdog } from "../../system/companions.ts";
import { messageOf, PawlError } from "../../system/errors.ts";
import { interruptible } from "../../system/run-process.ts";
import { repositoryOf } from "../../workspace/places.ts";
import type { Project } from "../../workspace/project.ts";
import { sandboxNoteOf } from "../sandbox.ts";
import type { AnyTask } from "../task.ts";
import { bundleRefSchema, resultRef, type StepResultRef } from "./protocol.ts";
import { transportOf } from "./remote.ts";
import { runRemoteStep, type WorkerContext } from "./remote-step.ts";
import { ACTIVITY, connect, loadSdk } from "./server.ts";
import { WorkerCache } from "./worker-cache.ts";

interface WorkerOptions {
  project: Project;
  config: Config;
  tasks: readonly AnyTask[];
  slots: number;
  signal: AbortSignal;
  log(line: string): void;
}

/** Heartbeats also bring the news that a run was stopped, so they are frequent whatever the config's patience. */
const HEARTBEAT_MS = 500;

/** Takes steps from the server until `signal` ends it. Those it has begun then go to another worker. */
export async function work({ project, config, tasks, slots, signal, log }: WorkerOptions): Promise<void> {
  const settings = config.executor;
  if (settings?.type !== "temporal") {
    const hint = "Add `executor: { type: temporal, address: …, remote: … }` to pawl.yaml.";
    throw new PawlError("usage", "A worker needs a Temporal server.", hint);
  }
  // A worker with no sandbox would take steps all the same, and fail each.
  sandboxNoteOf(config);
  const transport = await transportOf(project, settings);
  const cache = new WorkerCache(project, await repositoryOf(project), config);
  const { DefaultLogger, NativeConnection, Runtime, Worker } = await loadSdk(import("@temporalio/worker"));
  // A worker that cannot fetch would take steps all the same, and fail every run on its queue.
  await interruptible(signal, () => transport.requireRemote());
  const step = await stepActivity({ project, config, tasks, transport, cache, log });

  const quiet = { logging: { filter: "ERROR", forward: {} } };
  Runtime.install({ logger: new DefaultLogger("ERROR"), shutdownSignals: [], telemetryOptions: quiet });
  const connection = await connect(settings, project.home, (options) => NativeConnection.connect(options));
  const dismissals = [startWatchdog(), keepAwake()];
  try {
    await cache.tidy();
    const worker = await Worker.create({
      connection,
      namespace: settings.namespace,
      taskQueue: settings.taskQueue,
      identity: `${hostname()}:${process.pid}`,
      activities: { [ACTIVITY]: step },
      maxConcurrentActivityTaskExecutions: slots,
      maxHeartbeatThrottleInterval: HEARTBEAT_MS,
    });
    log(`Waiting for steps on the task queue "${settings.taskQueue}" at ${settings.address}, ${slots} at a time.`);
    await worker.runUntil(async () => {
      if (!signal.aborted) await once(signal, "abort");
      log("Ending. If the server does not answer, that can take a minute.");
    });
  } finally {
    await cache.tidy();
    await connection.close();
    for (const dismiss of dismissals) dismiss();
  }
}

async function stepActivity(worker: WorkerContext): Promise<(bundleRef: unknown) => Promise<StepResultRef>> {
  const { log } = worker;
  const { ApplicationFailure, Context } = await loadSdk(import("@temporalio/activity"));
  return async (given) => {
    const context = Context.current();
    const { activityId, attempt } = context.info;
    let doing = "fetching its bundle";
    const beats = setInterval(() => context.heartbeat(doing), HEARTBEAT_MS);
    try {
      const bundleRef = bundleRefSchema.parse(given);
      // The step may have finished while the server was away, or the server may have forgotten it since.
      const [finished] = await worker.transport.list(resultRef(bundleRef), context.cancellationSignal);
      if (finished) return { ...finished, lostAttempts: Math.max(0, attempt - 2) };
      log(`${activityId} started`);
      const result = await runRemoteStep(worker, bundleRef, context.cancellationSignal, (text) => {
        doing = text;
      });
      log(`${activityId} finished`);
      return { ...result, lostAttempts: attempt - 1 };
    } catch (error) {
      log(`${activityId} ${context.cancellationSignal.aborted ? "was cancelled" : `failed: ${messageOf(error)}`}`);
      if (context.cancellationSignal.aborted) return await context.cancelled;
      // To try again might be to pay again, so that is left to a resume.
      throw ApplicationFailure.nonRetryable(messageOf(error), "pawl", error instanceof PawlError && error.hint);
    } finally {
      clearInterval(beats);
    }
  };
}
