import { basename } from "node:path";
import type { Records } from "../engine/records/records.ts";
import { withoutOwnPaths } from "../loops/reflect/memory/wording.ts";
import { MEGABYTE } from "../system/files.ts";
import { knownSecrets } from "../workspace/known-secrets.ts";
import { apiOf } from "./api.ts";
import { documentOf } from "./document.ts";
import { RunCache } from "./runs/cache.ts";
import type { CallView, RoundView, RunView } from "./views.ts";

/** About what can still be sent by mail. */
const MAX_LENGTH = 8 * MEGABYTE;

/** A run's page with the server's answers inside it, so that it needs no server. */
export async function sharedPageOf(records: Records): Promise<{ page: string; isWhole: boolean }> {
  const cache = new RunCache(records.project);
  const { config } = (await cache.open(records.run)).state.manifest;
  const recording = new Recording(cache);
  await record(recording, `runs/${records.run}`);

  const answers = (await knownSecrets(records.project, config)).maskData(recording.answers);
  const { status, objective, reason } = answers[`runs/${records.run}`] as RunView;
  const preamble = { project: basename(records.project.home), shared: { run: records.run, answers } };
  const page = documentOf(preamble, `${objective}\n\n${status}: ${reason}\n\nThe rest of this page needs JavaScript.`);
  return { page, isWhole: recording.isWhole };
}

/** The most telling first, in case not everything fits. */
async function record(recording: Recording, run: string): Promise<void> {
  const { pages = 0, changes } = (await recording.take<RunView>(run)) ?? {};
  await recording.take(`${run}/findings`);
  if (changes !== "none") await recording.take(`${run}/diffs/all`);

  const rounds: RoundView[] = [];
  for (let page = 1; page <= pages; page++) {
    rounds.push(...((await recording.take<RoundView[]>(`${run}/timeline/${page}`)) ?? []));
  }
  const items = rounds.flatMap(({ items }) => items);
  for (const item of items) {
    if (item.kind === "lines" && item.commit) await recording.take(`${run}/diffs/${item.commit}`);
  }
  // Every call gets its first page before any gets its second.
  const wanted = items.flatMap((item) => (item.kind === "call" ? `${item.call.number}/0` : []));
  for (const path of wanted) {
    const call = await recording.take<CallView>(`${run}/calls/${path}`);
    if (call?.commit) await recording.take(`${run}/diffs/${call.commit}`);
    if (call?.transcript.next) wanted.push(`${call.number}/${call.transcript.next}`);
  }
}

class Recording {
  readonly answers: Record<string, unknown> = {};
  isWhole = true;
  private length = 0;
  private readonly api: ReturnType<typeof apiOf>;

  constructor(private readonly cache: RunCache) {
    this.api = apiOf(cache);
  }

  /** Nothing once the file is full, or for what the server cannot give, such as a commit that git has dropped. */
  async take<View>(path: string): Promise<View | undefined> {
    if (!(path in this.answers)) {
      if (this.length > MAX_LENGTH) this.isWhole = false;
      const response = this.isWhole ? await this.api.request(`/${path}`) : undefined;
      if (!response?.ok) return undefined;
      const json = await response.text();
      this.length += json.length;
      this.answers[path] = JSON.parse(json, (_, value: unknown) =>
        typeof value === "string" ? withoutOwnPaths(value, this.cache.project) : value,
      );
    }
    // It is pawl's own answer to that path.
    return this.answers[path] as View;
  }
}
