import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { ActivityHandle, Client } from "@temporalio/client";
import type { ExecutorConfig } from "../../config/schema.ts";
import { DAY, SECOND } from "../../system/duration.ts";
import { messageOf, PawlError } from "../../system/errors.ts";
import { insist, RETRY_MS, type Sdk } from "./insist.ts";
import { type Receipt, receiptSchema, resultRef, type Ticket } from "./protocol.ts";
import { ACTIVITY, connect, loadSdk } from "./server.ts";

const LOOK_MS = 2 * SECOND;
/** A worker hears of a cancellation with its next heartbeat, and its agent then gets time to end. */
const CANCEL_PATIENCE_MS = 10 * SECOND;
/** How often a step may lose its worker. */
const MAX_ATTEMPTS = 5;

/** Has the server give steps to workers, and sees each through to its end. */
export class Dispatcher {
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
      // The SDK's one interceptor is its retries, and `insist` takes their place.
      insist(sdk, () => sdk.Connection.connect({ ...options, interceptors: [] })),
    );
    return new Dispatcher(sdk, new sdk.Client({ connection, namespace: config.namespace }), config, onHoldUp);
  }

  close(): Promise<void> {
    return this.client.connection.close();
  }

  /** A step that an earlier coordinator started is joined, not started again. */
  async dispatch(id: string, order: Ticket, signal: AbortSignal, show: (text: string) => void): Promise<Receipt> {
    const over = new AbortController();
    const handle = this.client.activity.getHandle(id);
    const looks = setInterval(() => this.look(handle, show).catch(() => {}), LOOK_MS);
    const finishing = this.finish(id, order, AbortSignal.any([signal, over.signal]));
    try {
      await Promise.race([finishing, once(signal, "abort", { signal: over.signal })]);
      if (!signal.aborted) return await finishing;
      const cancel = (): Promise<unknown> => handle.cancel("The run was stopped.").then(() => handle.result());
      const cancelled = insist(this.sdk, cancel, over.signal);
      await Promise.race([cancelled.catch(() => {}), sleep(CANCEL_PATIENCE_MS, null, { ref: false })]);
      throw signal.reason;
    } finally {
      over.abort();
      clearInterval(looks);
      this.atWork.delete(id);
      this.lastStirred = performance.now();
    }
  }

  private async finish(id: string, order: Ticket, signal: AbortSignal): Promise<Receipt> {
    for (let isStale = false; ; ) {
      signal.throwIfAborted();
      try {
        const handle = await insist(this.sdk, () => this.start(id, order, isStale), signal);
        // After an outage, what has just been started is to be collected, not started once more.
        isStale = false;
        const result = receiptSchema.parse(await insist(this.sdk, () => handle.result(), signal));
        this.tellHoldUp(null);
        if (result.ref === resultRef(order)) return result;
        // The step ran with another input, as when a note reached the run while it was stopped.
        isStale = true;
      } catch (error) {
        if (!signal.aborted && !this.isPassing(error)) throw this.failureOf(error);
        await sleep(RETRY_MS, null, { signal });
      }
    }
  }

  private async start(id: string, order: Ticket, isStale: boolean): Promise<ActivityHandle> {
    const { activity } = this.client;
    const options = {
      id,
      args: [order],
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

  private async look(handle: ActivityHandle, show: (text: string) => void): Promise<void> {
    const description = await handle.describe({ includeHeartbeatDetails: true });
    if (description.status !== "RUNNING") return;
    if (description.runState === "SCHEDULED") {
      this.atWork.delete(handle.activityId);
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

  /** The server is away, or the step that was joined was still being cancelled. */
  private isPassing(error: unknown): boolean {
    const { sdk } = this;
    const cause = error instanceof Error ? error.cause : undefined;
    if (cause instanceof sdk.CancelledFailure) return true;
    // CANCELLED, DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED and UNAVAILABLE.
    const isOutage = sdk.isGrpcServiceError(cause) && [1, 4, 8, 14].includes(cause.code);
    if (isOutage) this.tellHoldUp(`Waiting for the Temporal server at ${this.config.address}, which does not answer.`);
    return isOutage || error instanceof sdk.ActivityNotFoundError;
  }

  private failureOf(error: unknown): PawlError {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    const [hint] = cause instanceof this.sdk.ApplicationFailure ? (cause.details ?? []) : [];
    const where =
      error instanceof this.sdk.ActivityExecutionFailedError ? "A worker failed" : "Temporal refused a step";
    return new PawlError("surroundings", `${where}: ${messageOf(cause)}`, typeof hint === "string" ? hint : undefined);
  }

  private tellHoldUp(reason: string | null): void {
    if (reason !== this.holdUp) this.onHoldUp(reason);
    this.holdUp = reason;
  }
}
