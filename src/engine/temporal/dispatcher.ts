import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { ActivityHandle, Client } from "@temporalio/client";
import type { ExecutorConfig } from "../../config/schema.ts";
import { DAY, SECOND } from "../../system/duration.ts";
import { retry } from "../../system/retry.ts";
import { failureOf, isHiccup, isOutage, MAX_ATTEMPTS, needsNewStart } from "./failures.ts";
import { type BundleRef, resultRef, type StepResultRef, stepResultRefSchema } from "./protocol.ts";
import { ACTIVITY, connect, loadSdk, type Sdk } from "./server.ts";

const RETRY_MS = SECOND;
const MAX_TRIES = 8;
const LOOK_MS = 2 * SECOND;
/** A server that is frozen, or cut off, refuses nothing: it only stays silent. */
const SILENCE_MS = 8 * SECOND;
/** A worker hears of a cancellation with its next heartbeat, and its agent then gets time to end. */
const CANCEL_PATIENCE_MS = 10 * SECOND;

/** Has the server give steps to workers, and sees each through to its end. */
export class Dispatcher {
  /** Whether the server has failed to hear that a step is no longer wanted. */
  leavesSteps = false;
  private readonly atWork = new Set<string>();
  private lastStirred = performance.now();
  private holdUp: string | null = null;

  private constructor(
    private readonly sdk: Sdk,
    private readonly client: Client,
    private readonly config: ExecutorConfig,
    private readonly onHoldUp: (reason: string | null) => void,
  ) {}

  static async open(
    config: ExecutorConfig,
    projectHome: string,
    onHoldUp: (reason: string | null) => void,
  ): Promise<Dispatcher> {
    const sdk = await loadSdk(import("@temporalio/client"));
    const connection = await connect(config, projectHome, (options) =>
      // The SDK's one interceptor is its retries, and `retryRequest` takes their place.
      retryRequest(sdk, () => sdk.Connection.connect({ ...options, interceptors: [] })),
    );
    return new Dispatcher(sdk, new sdk.Client({ connection, namespace: config.namespace }), config, onHoldUp);
  }

  close(): Promise<void> {
    return this.client.connection.close();
  }

  /** Asks after a step that does not exist. A server that could take one says just that. */
  async requireActivities(): Promise<void> {
    const id = "pawl-doctor";
    const describe = (): Promise<unknown> => this.client.activity.getHandle(id).describe();
    await this.client.withDeadline(Date.now() + SILENCE_MS, describe).catch((error: unknown) => {
      if (!(error instanceof this.sdk.ActivityNotFoundError)) throw failureOf(this.sdk, id, error);
    });
  }

  /** A step that an earlier coordinator started is joined, not started again. */
  async dispatch(
    id: string,
    sent: BundleRef,
    signal: AbortSignal,
    show: (text: string) => void,
  ): Promise<StepResultRef> {
    const over = new AbortController();
    // Every request for this step listens to it, so that none keeps the process alive afterwards.
    setMaxListeners(0, over.signal);
    const wanted = AbortSignal.any([signal, over.signal]);
    const handle = this.client.activity.getHandle(id);
    const looks = setInterval(() => this.look(handle, wanted, show).catch(() => {}), LOOK_MS);
    try {
      return await this.client.withAbortSignal(over.signal, async () => {
        const finishing = this.finish(id, sent, wanted);
        await Promise.race([finishing, once(signal, "abort", { signal: over.signal })]).catch(() => {});
        if (!signal.aborted) return finishing;
        await this.cancel(handle, over.signal);
        throw signal.reason;
      });
    } finally {
      over.abort();
      clearInterval(looks);
      this.atWork.delete(id);
      this.lastStirred = performance.now();
    }
  }

  private async cancel(handle: ActivityHandle, over: AbortSignal): Promise<void> {
    const patience = sleep(CANCEL_PATIENCE_MS, false, { ref: false });
    const hearing = retryRequest(this.sdk, () => handle.cancel("The run was stopped."), over).then(
      () => true,
      // A server that refuses has no such step at work.
      (error: unknown) => !isOutage(this.sdk, error),
    );
    if (await Promise.race([hearing, patience])) await Promise.race([handle.result().catch(() => {}), patience]);
    else this.leavesSteps = true;
  }

  private async finish(id: string, sent: BundleRef, signal: AbortSignal): Promise<StepResultRef> {
    let isStale = false;
    const attempt = async (): Promise<StepResultRef> => {
      signal.throwIfAborted();
      const handle = await retryRequest(this.sdk, () => this.start(id, sent, isStale), signal);
      // After an outage, what has just been started is to be collected, not started once more.
      isStale = false;
      const result = stepResultRefSchema.parse(await retryRequest(this.sdk, () => handle.result(), signal));
      this.tellHoldUp(null);
      // It has run with another input, as when a note reached the run while it was stopped.
      isStale = result.ref !== resultRef(sent);
      return isStale ? attempt() : result;
    };
    const pauseMs = (error: unknown): number => {
      signal.throwIfAborted();
      if (isOutage(this.sdk, error)) this.tellOutage();
      else if (!needsNewStart(this.sdk, error)) throw failureOf(this.sdk, id, error);
      return RETRY_MS;
    };
    return retry(attempt, { pauseMs, signal });
  }

  private async start(id: string, sent: BundleRef, isStale: boolean): Promise<ActivityHandle> {
    const { activity } = this.client;
    const options = {
      id,
      args: [sent],
      taskQueue: this.config.taskQueue,
      heartbeatTimeout: this.config.heartbeat,
      // Each process of a step has its own deadline.
      startToCloseTimeout: 7 * DAY,
      retry: { maximumAttempts: MAX_ATTEMPTS },
      idConflictPolicy: "USE_EXISTING",
      idReusePolicy: isStale ? "ALLOW_DUPLICATE" : "ALLOW_DUPLICATE_FAILED_ONLY",
    } as const;
    return activity.start(ACTIVITY, options).catch((error: unknown) => {
      if (error instanceof this.sdk.ActivityExecutionAlreadyStartedError) return activity.getHandle(id);
      throw error;
    });
  }

  private async look(handle: ActivityHandle, wanted: AbortSignal, show: (text: string) => void): Promise<void> {
    if (wanted.aborted) return;
    const describing = this.client.withDeadline(Date.now() + SILENCE_MS, () =>
      handle.describe({ includeHeartbeatDetails: true }),
    );
    const description = await describing.catch((error: unknown) => {
      if (!wanted.aborted && this.sdk.isGrpcDeadlineError(error)) this.tellOutage();
    });
    if (wanted.aborted || description?.status !== "RUNNING") return;
    if (description.runState === "SCHEDULED") {
      // A step that has just lost its worker is about to get another.
      if (this.atWork.delete(handle.activityId)) this.lastStirred = performance.now();
      show("waiting for a worker");
      if (this.atWork.size > 0 || performance.now() - this.lastStirred < LOOK_MS) return;
      this.tellHoldUp(
        `Waiting for a worker on the task queue "${this.config.taskQueue}". Start one with \`pawl worker\`.`,
      );
    } else {
      this.atWork.add(handle.activityId);
      this.tellHoldUp(null);
      show(`${description.lastWorkerIdentity}: ${(await description.getHeartbeatDetails<unknown>()) ?? "starting"}`);
    }
  }

  private tellOutage(): void {
    this.tellHoldUp(`Waiting for the Temporal server at ${this.config.address}, which does not answer.`);
  }

  private tellHoldUp(reason: string | null): void {
    if (reason !== this.holdUp) this.onHoldUp(reason);
    this.holdUp = reason;
  }
}

/**
 * Repeats a request through a hiccup of the server. It replaces the SDK's own retries, which cannot be called off:
 * one that is due after the connection has closed throws from its timer, and that ends the process.
 */
function retryRequest<Answer>(sdk: Sdk, ask: () => Promise<Answer>, signal?: AbortSignal): Promise<Answer> {
  return retry(ask, {
    pauseMs: (error, failures) => (failures < MAX_TRIES && isHiccup(sdk, error) ? RETRY_MS : undefined),
    signal,
  });
}
