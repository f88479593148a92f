import { join } from "node:path";
import type { Config } from "../../config/schema.ts";
import { PawlError } from "../../system/errors.ts";
import { describeDenial } from "../../system/sandbox/denials.ts";
import { inScratchFolder } from "../../system/scratch.ts";
import type { GitTransport } from "../../workspace/git-transport.ts";
import { knownSecrets } from "../../workspace/known-secrets.ts";
import type { Project } from "../../workspace/project.ts";
import { localExecutor } from "../local-executor.ts";
import { Records } from "../records/records.ts";
import { sandboxOf } from "../sandbox.ts";
import type { AnyTask } from "../task.ts";
import { pack, unpack } from "./bundle.ts";
import { type BundleRef, remoteRequestSchema, resultRef } from "./protocol.ts";
import type { WorkerCache } from "./worker-cache.ts";

/** What a worker has. */
export interface WorkerContext {
  project: Project;
  config: Config;
  tasks: readonly AnyTask[];
  transport: GitTransport;
  cache: WorkerCache;
  log(line: string): void;
}

/** Fetches a step's bundle, runs its task here, and sends back the output with its transcripts and commits. */
export function runRemoteStep(
  { project, config: own, tasks, transport, cache, log }: WorkerContext,
  bundleRef: BundleRef,
  signal: AbortSignal,
  show: (text: string) => void,
): Promise<BundleRef> {
  return inScratchFolder(async (scratch) => {
    const [, , run = ""] = bundleRef.ref.split("/");
    const bundle = await transport.receive(bundleRef, signal, bundleRef.ref.replace(run, cache.nameOf(run)));
    const remote = remoteRequestSchema.parse(unpack(bundle, (index) => join(scratch, `folder-${index}`)));
    const { request, holdout, terms } = remote;
    const task = tasks.find(({ name, luggage }) => name === request.task && luggage);
    if (!task) {
      const hint = "Run the same pawl on every machine, and give `pawl worker` the file of a loop of your own.";
      throw new PawlError("usage", `There is no task "${request.task}".`, hint);
    }

    const config = { ...own, prices: { ...own.prices, ...terms.prices }, sandbox: terms.sandbox || own.sandbox };
    const records = new Records(project, run, scratch);
    const secrets = await knownSecrets(project, config);
    const output = await cache.serve(remote, (workspace) => {
      const onActivity = ({ text }: { text?: string }): void => show(text ?? "sending its result");
      const sandbox = sandboxOf(config, project, (denial) => log(describeDenial(denial)));
      return localExecutor(1, { workspace, config, records, sandbox, secrets, holdout, onActivity }).execute(
        task,
        request,
        signal,
      );
    });
    signal.throwIfAborted();
    // The task has made this output from that input.
    const { commits = [], folders = [] } = task.yields?.(output as never, request.input as never) ?? {};
    const result = pack(secrets.maskData(output ?? null), [records.transcripts(request.key), ...folders], secrets);
    return transport.send(resultRef(bundleRef), result, commits, signal);
  });
}
