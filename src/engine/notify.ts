import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { MINUTE, SECOND } from "../system/duration.ts";
import { inheritedEnvironment } from "../system/environment.ts";
import { messageOf } from "../system/errors.ts";
import { inScratchFolder, readTail } from "../system/files.ts";
import { describeExit, startProcess } from "../system/process.ts";
import { redact } from "../system/redact.ts";
import { oneLine } from "../system/text.ts";
import { locateProject } from "../workspace/project.ts";
import type { Entry } from "./events.ts";
import { resultOf } from "./result.ts";
import type { RunState } from "./state.ts";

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
  private lastNotice: Notice | undefined;

  /** `folder` is any in the project. */
  constructor(
    private readonly folder: string,
    private readonly warn: (text: string) => void,
  ) {}

  onEntry(entry: Entry, state: RunState): void {
    if (!state.charter.config.notify?.length) return;
    if (entry.type === "call-finished" && !entry.failure) this.isWaiting = false;
    if (entry.type === "run-finished") {
      const event = entry.status === "blocked" ? "blocked" : "ended";
      this.lastNotice = noticeOf(event, state, `${entry.status}: ${entry.reason}`);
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
  finish(state: RunState): Promise<void> {
    if (this.lastNotice) this.send(this.lastNotice, state);
    return this.deliveries;
  }

  private send(notice: Notice, { charter }: RunState): void {
    for (const command of charter.config.notify ?? []) {
      this.deliveries = this.deliveries
        .then(() => deliver(command, notice, this.folder))
        .catch((error: unknown) => this.warn(`A notify command failed: ${oneLine(messageOf(error), 500)}`));
    }
  }
}

function noticeOf(event: Notice["event"], state: RunState, news: string): Notice {
  const { loop, objective } = state.charter;
  const message = `pawl ${loop} (${oneLine(objective, 60)}) ${oneLine(news, 300)}`;
  return { ...resultOf(state, event === "waiting"), event, message };
}

async function deliver(command: string, unredacted: Notice, folder: string): Promise<void> {
  // A reason may quote an agent, and a notice often leaves the machine.
  const [notice, project] = await Promise.all([redact(unredacted), locateProject(folder)]);
  const variables = { PAWL_EVENT: notice.event, PAWL_MESSAGE: notice.message, PAWL_RUN: String(notice.run) };
  await inScratchFolder(async (scratch) => {
    const [stdin, output] = [join(scratch, "notice.json"), join(scratch, "output")];
    writeFileSync(stdin, `${JSON.stringify(notice)}\n`);
    const exit = await startProcess({
      command,
      cwd: project.home,
      env: { ...inheritedEnvironment(), ...variables },
      stdin,
      stdout: output,
      stderr: output,
      timeoutMs: TIMEOUT_MS,
      // A run that was stopped is news too.
      signal: new AbortController().signal,
    }).exit;
    if (exit.kind !== "exited" || exit.code !== 0) throw new Error(`${describeExit(exit)}. ${readTail(output, 400)}`);
  });
}
