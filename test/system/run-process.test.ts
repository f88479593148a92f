import { expect, onTestFinished, test, vi } from "vitest";
import { processTable } from "../../src/system/process-table.ts";
import { retry } from "../../src/system/retry.ts";
import { interruptible, runProcess } from "../../src/system/run-process.ts";
import { git } from "../../src/workspace/git.ts";
import { GitTransport } from "../../src/workspace/git-transport.ts";
import { PATIENTLY, WAIT_DEADLINE_MS } from "../support/deadline.ts";
import { useEnvironment } from "../support/environment.ts";
import { createSandbox, isRunning } from "../support/sandbox.ts";

function shell(command: string, options = {}) {
  const { project, env } = createSandbox();
  return runProcess({ command, cwd: project, env, timeoutMs: WAIT_DEADLINE_MS, ...options });
}

test("a tool that ends by itself gives all its output, and costs no look at the process table", async () => {
  using looks = vi.spyOn(processTable, "pids");
  const input = Buffer.alloc(3_000_000, "x");
  const { code, stdout, stderr } = await shell("cat; echo no >&2; exit 4", { input });
  expect([code, stdout.equals(input), stderr]).toEqual([4, true, "no\n"]);
  expect(looks).not.toHaveBeenCalled();
});

test("a daemon that holds the tool's pipes is neither waited for nor ended", async () => {
  const pid = Number((await shell("sleep 600 & echo $!")).stdout);
  expect(isRunning(pid)).toBe(true);
  onTestFinished(() => void process.kill(pid));
});

test("a quick write is finished though the signal has aborted", async () => {
  const { stdout } = await interruptible(AbortSignal.abort(), () => shell("sleep 0.1; echo whole"));
  expect(String(stdout)).toBe("whole\n");
});

test("git has a deadline", async () => {
  const sandbox = createSandbox();
  useEnvironment(sandbox.env);
  const place = { cwd: sandbox.project, settings: ["alias.hang=!sleep 600"], timeoutMs: 100 };
  await expect(git(place, ["hang"])).rejects.toThrow("git hang did not end");
});

test("a step's signal ends a remote that hangs", async () => {
  const sandbox = createSandbox();
  sandbox.commit();
  sandbox.git("remote", "add", "origin", sandbox.project);
  sandbox.git("config", "remote.origin.uploadpack", "echo $$ > pid; exec sleep 600; :");
  useEnvironment(sandbox.env);
  const stop = new AbortController();
  const listing = new GitTransport(sandbox.project, ".git", "origin").list("*", stop.signal);
  const pid = await vi.waitUntil(() => sandbox.exists("pid") && Number(sandbox.read("pid")), PATIENTLY);
  stop.abort(new Error("stopped"));
  await expect(listing).rejects.toThrow("stopped");
  expect(isRunning(pid)).toBe(false);
});

test("retry goes on until it succeeds, gives up with the last error, or is stopped in a pause", async () => {
  const thirdTime = async (failures: number) => (failures < 2 ? Promise.reject(new Error(`try ${failures}`)) : "done");
  await expect(retry(thirdTime, { pauseMs: () => 0 })).resolves.toBe("done");
  await expect(retry(thirdTime, { pauseMs: (_, failures) => (failures < 2 ? 0 : undefined) })).rejects.toThrow("try 1");
  const signal = AbortSignal.abort(new Error("stopped"));
  await expect(retry(thirdTime, { pauseMs: () => WAIT_DEADLINE_MS, signal })).rejects.toThrow("stopped");
});
