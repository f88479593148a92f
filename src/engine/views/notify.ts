import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MINUTE, SECOND } from "../../system/duration.ts";
import { inheritedEnvironment } from "../../system/environment.ts";
import { messageOf } from "../../system/errors.ts";
import { readTail } from "../../system/files.ts";
import { describeExit, startProcess, succeeded } from "../../system/process.ts";
import { redact } from "../../system/redact.ts";
import { inScratchFolder } from "../../system/scratch.ts";
import { oneLine } from "../../system/text.ts";
import { locateProject } from "../../workspace/project.ts";
import type { Entry } from "../events.ts";
import { Records } from "../records/records.ts";
import type { RunState } from "../records/state.ts";
import { headlineOf } from "./headline.ts";
import { resultOf } from "./result.ts";

/** What a `notify:` command reads: the result so far, and why it is being told. */
interface Notice extends Record<string, unknown> {
  event: "ended" | "blocked" | "waiting";
  /** One line for a person. */
  message: string;
}

const TIMEOUT_MS = 30 * SECOND;
/** Retries back off to no more than this, so a longer wait is for a usage limit. */
const LONG_WAIT_MS = 6 * MINUTE;

/** Runs the config's `notify:` commands as a run's entries come. What they do never changes the run's result. */
export class Notifier {
  private deliveries = Promise.resolve();
  private isWaiting = false;
  private state: RunState | undefined;

  /** `folder` is any in the project. */
  constructor(
    private readonly folder: string,
    private readonly warn: (text: string) => void,
  ) {}

  onEntry(entry: Entry, state: RunState): void {
    if (!state.manifest.config.notify?.length) return;
    this.state = state;
    if (entry.type === "call-finished" && !entry.failure) this.isWaiting = false;
    if (entry.type === "held-up" && entry.reason !== null) {
      const waiting = { agent: null, reason: entry.reason, until: null };
      this.send({ ...noticeOf("waiting", state, entry.reason), waiting }, state);
    }
    if (entry.type !== "waiting") return;
    // An outage is one piece of news, however many retries it takes.
    if (this.isWaiting && entry.until - Date.parse(entry.at) < LONG_WAIT_MS) return;
    this.isWaiting = true;
    const { agent, reason } = entry;
    const until = new Date(entry.until);
    const notice = noticeOf("waiting", state, `waiting until ${until.toLocaleTimeString("en-GB")}: ${reason}`);
    this.send({ ...notice, waiting: { agent, reason, until: until.toISOString() } }, state);
  }

  /** The end is told only here, once the report is written and the run is free for a command to apply it. */
  finish(): Promise<void> {
    const { state } = this;
    if (state?.ending) {
      const { status, reason } = state.ending;
      const news = [state.offer?.reason ?? [], reason].flat().join(" ");
      this.send(noticeOf(status === "blocked" ? "blocked" : "ended", state, `${status}: ${news}`), state);
    }
    return this.deliveries;
  }

  /** For a run that an error has ended without a word in its journal. */
  fail(error: unknown): Promise<void> {
    if (this.state)
      this.state = {
        ...this.state,
        ending: { status: "failed", reason: messageOf(error), isFinal: true, fields: {} },
        branch: null,
      };
    return this.finish();
  }

  private send(notice: Notice, { manifest }: RunState): void {
    for (const command of manifest.config.notify ?? []) {
      this.deliveries = this.deliveries
        .then(async () => deliver(command, notice, new Records(await locateProject(this.folder), manifest.run)))
        .catch((error: unknown) => this.warn(`A notify command failed: ${oneLine(messageOf(error), 500)}`));
    }
  }
}

function noticeOf(event: Notice["event"], state: RunState, news: string): Notice {
  const { manifest } = state;
  const message = `pawl ${manifest.loop} (${headlineOf(manifest, 60)}) ${oneLine(news, 300)}`;
  return { ...resultOf(state, event === "waiting"), event, message };
}

async function deliver(command: string, unredacted: Notice, records: Records): Promise<void> {
  // A reason may quote an agent, and a notice often leaves the machine.
  const notice = redact(unredacted);
  const variables = { PAWL_EVENT: notice.event, PAWL_MESSAGE: notice.message, PAWL_RUN: records.run };
  await inScratchFolder(async (scratch) => {
    const [stdin, output] = [join(scratch, "notice.json"), join(scratch, "output")];
    writeFileSync(stdin, `${JSON.stringify(notice)}\n`);
    const exit = await startProcess({
      command,
      cwd: records.project.home,
      env: { ...inheritedEnvironment(), ...variables },
      stdin,
      stdout: output,
      stderr: output,
      timeoutMs: TIMEOUT_MS,
      sandbox: null,
      // A run that was stopped is news too.
      signal: new AbortController().signal,
    }).exit;
    if (succeeded(exit)) return;
    const failure = `${describeExit(exit)}. ${readTail(output, 400)}`;
    // A detached run has no terminal for the warning.
    if (existsSync(records.journal)) appendFileSync(join(records.folder, "notify.log"), `${oneLine(failure, 500)}\n`);
    throw new Error(failure);
  });
}
