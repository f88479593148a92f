import { loadConfig } from "../config/load.ts";
import type { SandboxConfig } from "../engine/events.ts";
import type { Lock } from "../engine/records/lock.ts";
import { readManifest } from "../engine/records/read-journal.ts";
import type { Records } from "../engine/records/records.ts";
import { type PublishOptions, type PublishResult, publishRun } from "../engine/results/publish.ts";
import type { Surroundings } from "../engine/results/vetting.ts";
import { ROLE_NAMES } from "../loops/catalog.ts";
import { builtInOf } from "./loops.ts";

interface Caller extends Pick<Surroundings, "signal" | "tell"> {
  /** Wins over the config's files. */
  overrides?: SandboxConfig;
  /** The run's, if the caller holds it. */
  lock?: Lock;
}

/** The one way from a run to commits and a pull request, for `pawl apply` and for `--pr`. */
export async function publish(records: Records, wishes: PublishOptions, caller: Caller): Promise<PublishResult> {
  const { signal, tell, overrides, lock } = caller;
  const manifest = readManifest(records.journal);
  const config = (): SandboxConfig =>
    overrides?.sandbox === false ? overrides : { ...loadConfig(records.project.home, ROLE_NAMES), ...overrides };
  const loop = manifest && (await builtInOf(manifest)?.loadLoop());
  // The journal holds the input that this very loop was started with.
  const holdout = loop?.holdoutPaths?.(manifest?.input as never, records.project) ?? [];
  return publishRun(records, wishes, { config, holdout, signal, tell }, lock);
}
