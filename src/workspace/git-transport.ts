import { MINUTE, SECOND } from "../system/duration.ts";
import { PawlError } from "../system/errors.ts";
import { retry } from "../system/retry.ts";
import { interruptible } from "../system/run-process.ts";
import { type GitPlace, git, gitList, readBlobs, tryGit } from "./git.ts";

/** A ref on the remote, and the commit that it holds. */
export interface RemoteRef {
  ref: string;
  commit: string;
}

const FETCH = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no"];
const PUSH = [
  "push",
  "--quiet",
  "--force",
  "--no-verify",
  "--no-follow-tags",
  "--no-signed",
  "--recurse-submodules=no",
];
const REFS_AT_ONCE = 200;
const MAX_ATTEMPTS = 3;
const PROBE_MS = 2 * SECOND;
/** A result that cannot be delivered has to be paid for again. */
const OUTAGE_MS = 2 * MINUTE;
const HINT =
  "`executor.remote` must name a git remote that this machine can push to without being asked anything. Outside a clone, give its address.";

/** Carries blobs and commits between machines that share nothing but a git remote. */
export class GitTransport {
  private readonly place: GitPlace;
  private hasAnswered = false;

  constructor(
    folder: string,
    gitDir: string,
    private readonly remote: string,
  ) {
    this.place = { cwd: folder, env: { GIT_DIR: gitDir } };
  }

  /** The blobs travel as one commit, and its parents with it. No ref is left in this repository. */
  async send(
    ref: string,
    blobs: readonly Buffer[],
    parents: readonly string[],
    signal: AbortSignal,
  ): Promise<RemoteRef> {
    // See git-fast-import(1). With a fixed date, the same content makes the same commit.
    const stream = [
      `commit ${ref}\nmark :1\ncommitter pawl <pawl@localhost> 0 +0000\ndata 0\n`,
      ...parents.map((parent) => `merge ${parent}\n`),
      ...blobs.flatMap((blob, index) => [`M 100644 inline ${index}\ndata ${blob.length}\n`, blob, "\n"]),
      `\nget-mark :1\nreset ${ref}\n`,
    ];
    const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
    const commit = await git(this.place, ["fast-import", "--quiet"], input);
    await this.withRetries([...PUSH, "--", this.remote, `${commit}:${ref}`], signal);
    return { ref, commit };
  }

  /** With `keepAs`, a ref here holds on to it, so that the next fetch brings only what is new. */
  async receive({ ref, commit }: RemoteRef, signal: AbortSignal, keepAs?: string): Promise<Buffer[]> {
    await this.withRetries([...FETCH, "--", this.remote, keepAs ? `+${ref}:${keepAs}` : ref], signal);
    const ids = (await gitList(this.place, ["ls-tree", "-z", "--end-of-options", commit]))
      .map((line) => line.split(/\s/))
      .map(([, , id = "", name]) => ({ id, index: Number(name) }))
      .sort((a, b) => a.index - b.index)
      .map(({ id }) => id);
    return readBlobs(this.place, ids);
  }

  /** Fails with no second try if the remote cannot be reached from here. */
  async requireRemote(): Promise<void> {
    await this.ask(["ls-remote", "--", this.remote, "HEAD"], OUTAGE_MS);
  }

  /** What the remote holds under the refs that fit a pattern. */
  async list(pattern: string, signal?: AbortSignal): Promise<RemoteRef[]> {
    const lines = (await this.withRetries(["ls-remote", "--", this.remote, pattern], signal))
      .split("\n")
      .filter(Boolean);
    return lines.map((line) => line.split("\t")).map(([commit = "", ref = ""]) => ({ ref, commit }));
  }

  /** Resolves to whether there were any. */
  async remove(pattern: string): Promise<boolean> {
    const deletions = (await this.list(pattern)).map(({ ref }) => `:${ref}`);
    for (let start = 0; start < deletions.length; start += REFS_AT_ONCE) {
      await this.withRetries([...PUSH, "--", this.remote, ...deletions.slice(start, start + REFS_AT_ONCE)]);
    }
    return deletions.length > 0;
  }

  /** Only a step, which `signal` can stop, waits out an outage, and only of a remote that is known to exist. */
  private withRetries(args: string[], signal?: AbortSignal): Promise<string> {
    let isAway = false;
    const attempt = async (failures: number): Promise<string> => {
      if (failures > 0 && signal && this.hasAnswered) {
        isAway = true;
        await this.outlastOutage(signal);
        isAway = false;
      }
      return this.ask(args);
    };
    const pauseMs = (_: unknown, failures: number): number | undefined =>
      failures < MAX_ATTEMPTS && !isAway ? failures * SECOND : undefined;
    return signal ? interruptible(signal, () => retry(attempt, { pauseMs, signal })) : retry(attempt, { pauseMs });
  }

  /** A remote that answers and still refuses is not waited for. */
  private outlastOutage(signal: AbortSignal): Promise<void> {
    const until = performance.now() + OUTAGE_MS;
    return retry(() => this.requireRemote(), {
      pauseMs: () => (performance.now() < until ? PROBE_MS : undefined),
      signal,
    });
  }

  private async ask(args: string[], timeoutMs?: number): Promise<string> {
    const { code, stdout, stderr } = await tryGit({ ...this.place, timeoutMs }, args);
    if (code !== 0) throw new PawlError("surroundings", `git ${args[0]} failed: ${stderr.trim()}`, HINT);
    this.hasAnswered = true;
    return stdout.toString();
  }
}
