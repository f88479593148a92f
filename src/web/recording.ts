import { withoutOwnPaths } from "../loops/reflect/memory/wording.ts";
import { PawlError } from "../system/errors.ts";
import { MEGABYTE } from "../system/files.ts";
import { mapStrings } from "../system/redact.ts";
import { apiOf } from "./api.ts";
import { embeddable } from "./document.ts";
import type { RunCache } from "./runs/cache.ts";

/** With the page's own code, about what can still be sent by mail. */
const MAX_BYTES = 7.5 * MEGABYTE;
/** With less room than this, most answers would be made only to be left out. */
const MIN_ROOM = 50_000;

/** The server's answers about one run, as many as fit in a file. Paths are given from the run's own. */
export class Recording {
  readonly answers: Record<string, unknown> = {};
  isWhole = true;
  private room = MAX_BYTES;
  private readonly api: ReturnType<typeof apiOf>;

  constructor(
    private readonly cache: RunCache,
    private readonly run: string,
  ) {
    this.api = apiOf(cache);
  }

  /** The answer to the run's own path, without which there is no page. */
  async overview<View>(): Promise<View> {
    const path = `runs/${this.run}`;
    const { ok, view } = await this.ask(path);
    // That is how the server tells of a failure.
    if (!ok) throw new PawlError("usage", (view as { message: string }).message);
    this.keep(path, view, Number.POSITIVE_INFINITY);
    return view as View;
  }

  /** Nothing for what would leave less than `spared`, or what the server cannot give, such as a commit that git has dropped. */
  async take<View>(part: string, spared = 0): Promise<View | undefined> {
    const path = `runs/${this.run}/${part}`;
    if (!(path in this.answers)) {
      if (this.room - spared < MIN_ROOM) this.isWhole = false;
      else {
        const { ok, view } = await this.ask(path);
        if (ok) this.keep(path, view, this.room - spared);
      }
    }
    // It is pawl's own answer to that path.
    return this.answers[path] as View | undefined;
  }

  /** Within a share of the room that is left. */
  async takeAll(parts: string[], share = 1): Promise<void> {
    const spared = this.room * (1 - share);
    for (const part of parts) await this.take(part, spared);
  }

  private async ask(path: string): Promise<{ ok: boolean; view: unknown }> {
    const response = await this.api.request(`/${path}`);
    const hidden = (text: string): string =>
      text.startsWith("data:image/") ? text : withoutOwnPaths(text, this.cache.project);
    return { ok: response.ok, view: mapStrings(await response.json(), hidden) };
  }

  private keep(path: string, view: unknown, maxBytes: number): void {
    const bytes = Buffer.byteLength(embeddable({ [path]: view }));
    if (bytes > maxBytes) this.isWhole = false;
    else {
      this.answers[path] = view;
      this.room -= bytes;
    }
  }
}
