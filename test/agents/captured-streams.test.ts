import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hasSamples, samples } from "../support/samples.ts";
import { replay } from "./replay.ts";

const done = { reply: "Done." };
const verdict = { reply: '{"pass":true,"reason":"ok"}' };
const afterFailedCommand = { reply: "Wrote the file; the command failed." };
const failed = (kind, more) => ({ failure: { kind, ...more } });
const usage = (inputTokens, cachedTokens, outputTokens, costUsd) => ({
  usage: { inputTokens, cachedTokens, outputTokens, costUsd },
});

const EXPECTED = {
  "claude/success": done,
  "claude/tool-failure": { ...afterFailedCommand, ...usage(420, 120, 60, 0.002424) },
  "claude/schema": verdict,
  "claude/schema-ignored": { kind: "answered" },
  "claude/perm-default": { kind: "answered" },
  "claude/subagent-default": { ...done, ...usage(560, 160, 80, 0.003232) },
  "claude/auth-error": failed("login", { hint: expect.stringContaining("claude auth login") }),
  "claude/rate-limit": failed("overload"),
  "claude/usage-limit": failed("usage-limit", { resetsAt: 1798221824000 }),
  "claude/overflow": failed("context-too-long"),
  "claude/max-turns": failed("crash"),
  "claude/sigint": { ...failed("crash"), ...usage(140, 40, 20, 0.000808) },
  "codex/success": done,
  "codex/tool-failure": { ...afterFailedCommand, ...usage(300, 120, 60, null) },
  "codex/schema": verdict,
  "codex/drop-once": done,
  "codex/unknown-model": done,
  "codex/auth-error": failed("login"),
  "codex/rate-limit": failed("overload"),
  "codex/usage-limit": failed("usage-limit", { resetsAt: expect.any(Number) }),
  "codex/overflow": failed("context-too-long"),
  "gemini/success": done,
  "gemini/tool-failure": { ...afterFailedCommand, ...usage(300, 120, 60, null) },
  "gemini/auth-error": failed("login"),
  "gemini/rate-limit": failed("overload"),
  "gemini/usage-limit": failed("usage-limit"),
  "gemini/empty": { ...failed("crash"), ...usage(400, 160, 80, null) },
  "gemini/repeat-call": failed("crash", { message: expect.stringContaining("Loop detected") }),
  "opencode/success": done,
  "opencode/tool-failure": { ...afterFailedCommand, ...usage(420, 120, 60, expect.closeTo(0.001836, 9)) },
  "opencode/overflow-once": done,
  "opencode/auth-error": failed("login"),
  "opencode/rate-limit": failed("overload"),
  "opencode/perm-outside": failed("crash"),
};

test.skipIf(!hasSamples).each(Object.entries(EXPECTED))("%s", async (path, expected) => {
  const [type, name] = path.split("/");
  const read = (file) => readFileSync(join(samples, "agents", type, file), "utf8");
  const afterwards = `exit ${JSON.parse(read("exit-codes.json"))[name]}`;
  expect(await replay(type, read(`${name}.jsonl`), { afterwards })).toMatchObject(expected);
});
