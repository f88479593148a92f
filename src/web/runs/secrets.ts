import { SECOND } from "../../system/duration.ts";
import type { Secrets } from "../../system/redact.ts";
import { knownSecrets } from "../../workspace/known-secrets.ts";
import type { ListedRun } from "./cache.ts";

/** The page asks several times a second, and a search goes through the project's folders. */
const KEPT_MS = 5 * SECOND;

/** Gives the secrets to mask in a run's views: those of today, since git holds the run's commits unmasked. */
export function secretFinder(): (run: ListedRun) => Promise<Secrets> {
  const found = new Map<string, { at: number; secrets: Promise<Secrets> }>();
  return ({ records, state }) => {
    const kept = found.get(records.run);
    if (kept && Date.now() - kept.at < KEPT_MS) return kept.secrets;
    const secrets = knownSecrets(records.project, state.manifest.config);
    found.set(records.run, { at: Date.now(), secrets });
    return secrets;
  };
}
