import { diskTrouble } from "../system/disk.ts";
import { PawlError } from "../system/errors.ts";
import { sha256 } from "../system/hash.ts";
import type { Recorder } from "./records/recorder.ts";
import type { Replay } from "./replay.ts";
import { Strands } from "./strands.ts";
import type { AnyTask, Executor, Task } from "./task.ts";

/** Replays a step from the journal, or has it executed and records it. */
export class Steps {
  readonly strands: Strands;
  private readonly keys = new Set<string>();
  private readonly running = new Set<Promise<unknown>>();

  constructor(
    private readonly recorder: Recorder,
    readonly replay: Replay,
    private readonly executor: Executor,
    private readonly signal: AbortSignal,
  ) {
    this.strands = new Strands(signal);
  }

  /** How many the loop has come to, replayed ones included. */
  get taken(): number {
    return this.keys.size;
  }

  /** `onOutput` sees what a step that is executed returns, even one that is then discarded as interrupted. */
  async take<Input, Output>(
    key: string,
    task: Task<Input, Output>,
    input: Input,
    onOutput?: (output: Output) => void,
  ): Promise<Output> {
    const { recorder, replay } = this;
    const signal = this.strands.signalOf(key);
    this.claim(key, task);
    const inputHash = inputHashOf(task, input);
    // The hash covers the task's name, so this is that task's own output.
    if (replay.has(key)) return replay.take(key, inputHash) as Output;

    await this.replayed(signal);
    const result = await recorder.budget
      .spendTimeOn(() => this.execute(key, task, input, signal))
      .catch((error: unknown) => {
        // Nothing is recorded, so the loop may try again.
        this.keys.delete(key);
        throw error;
      });
    // Through JSON, so that the loop sees the very value that a replay would give it.
    const output = JSON.parse(JSON.stringify(result ?? null)) as Output;
    onOutput?.(output);
    signal.throwIfAborted();
    // A check or an agent that had no room to write has failed through no fault of the work.
    const trouble = diskTrouble(recorder.records.foldersWritten);
    if (trouble) throw trouble;
    recorder.record({ type: "step-finished", key, task: task.name, inputHash, output });
    return output;
  }

  /** Records a step whose output is known already. */
  adopt(key: string, task: AnyTask, inputHash: string, output: unknown): void {
    this.claim(key, task);
    this.recorder.record({ type: "step-finished", key, task: task.name, inputHash, output });
  }

  /** Resolves once new work may begin. */
  async replayed(signal: AbortSignal): Promise<void> {
    await this.replay.finished(() => (this.running.size > 0 ? this.settled() : undefined), signal);
    signal.throwIfAborted();
  }

  /** Has a task executed, and records nothing. */
  execute<Input, Output>(key: string, task: Task<Input, Output>, input: Input, signal = this.signal): Promise<Output> {
    const { records, state } = this.recorder;
    const request = { run: records.run, key, task: task.name, input, timeoutMs: state.limits.timeout };
    const execution = this.executor.execute(task, request, signal);
    this.running.add(execution);
    // The executor has run this very task.
    return execution.finally(() => this.running.delete(execution)) as Promise<Output>;
  }

  /** Resolves when no step is running any more. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.running);
  }

  private claim(key: string, task: AnyTask): void {
    // Nothing type-checks a person's own loop file.
    if (typeof task?.run !== "function") {
      throw new PawlError("usage", `Step ${key} needs a task.`, "Give it `{ name, async run(input) { … } }`.");
    }
    // A repeated key would work until the first resume, when both steps would get one's result.
    if (this.keys.has(key)) {
      const hint = "Give each step, and each round, one of its own.";
      throw new PawlError("usage", `Two steps have the key "${key}".`, hint);
    }
    this.keys.add(key);
  }
}

export function inputHashOf<Input>(task: Pick<Task<Input, unknown>, "name" | "identity">, input: Input): string {
  const value = [task.name, task.identity ? task.identity(input) : input];
  return sha256(JSON.stringify(value), 16);
}
