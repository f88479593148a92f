import { expect, test } from "vitest";
import { claude, codex, gemini, HOUR, jsonl, NOW, oldCodex, opencode, pi, rollout } from "./logs.ts";
import { failure, GREEN, RED, scanFiles } from "./scanning.ts";

const STEPS = [{ user: "Go" }, failure("fatal: no remote")];
const LATER = NOW - 2 * HOUR;

test.each([
  ["Claude Code", claude(STEPS, { id: "p" }), claude(STEPS, { id: "p", start: LATER, extra: { isSidechain: true } })],
  ["Codex", codex(STEPS, { id: "p" }), codex(STEPS, { start: LATER, meta: { parent_thread_id: "p" } })],
  ["Gemini CLI", gemini(STEPS, { id: "p" }), gemini(STEPS, { start: LATER, meta: { kind: "subagent" } })],
  ["OpenCode", opencode(STEPS, { id: "p" }), opencode(STEPS, { start: LATER, meta: { parentID: "ses_p" } })],
  ["pi", pi(STEPS, { id: "p" }), pi(STEPS, { start: LATER, meta: { parentSession: "/s/2020-03-09_p.jsonl" } })],
])("a child of %s belongs to its parent, and counts alone without it", async (_name, parent, child) => {
  const together = await scanFiles({ "chats/parent.jsonl": parent, "chats/p/child.jsonl": child });
  expect(together.sessions).toHaveLength(1);
  expect(together.patterns).toMatchObject([{ occurrences: [{ times: 2 }] }]);
  expect((await scanFiles({ "chats/p/child.jsonl": child })).patterns).toMatchObject([{ occurrences: [{ times: 1 }] }]);
});

const resumed = (parent, steps) =>
  parent.replaceAll('"sessionId":"old"', '"sessionId":"new"') + claude(steps, { id: "new", start: LATER });

test("a resumed session does not count its history again, and keeps its id once the original is out of sight", async () => {
  const parent = claude(STEPS, { id: "old" });
  const child = resumed(parent, [{ user: "More" }]);
  const together = await scanFiles([parent, child]);
  expect(together.patterns).toMatchObject([{ occurrences: [{ times: 1 }] }]);
  const identities = together.sessions.map(({ id, agent, startedAt }) => ({ id, agent, startedAt }));
  expect((await scanFiles([parent])).sessions).toMatchObject(identities);
  expect((await scanFiles([child])).sessions).toMatchObject(identities);
});

test("a session ends where its resume does", async () => {
  const parent = claude([RED, { say: "Tests pass." }], { id: "old" });
  const { kinds, endings } = await scanFiles([parent, resumed(parent, [GREEN, { say: "Now they do." }])]);
  expect([kinds, endings]).toEqual([[], []]);
});

test("a parent's brief to its subagent is no correction", async () => {
  const steps = [{ say: "Ready." }, { user: "Don't edit anything" }];
  const logs = [claude(steps, { extra: { isSidechain: true } }), codex(steps, { meta: { parent_thread_id: "p" } })];
  expect((await scanFiles(logs)).titles).toEqual([]);
});

test("the prompt that Codex writes for /review is not the person's", async () => {
  const events = [
    { type: "entered_review_mode" },
    { type: "user_message", message: "Review the changes." },
    { type: "exited_review_mode" },
    { type: "user_message", message: "Fix the first." },
  ];
  const log = oldCodex([{ say: "Ready." }]) + jsonl(events.map((event) => rollout(NOW - 1, "event_msg", event)));
  expect((await scanFiles([log])).remarks.map(({ said }) => said)).toEqual(["Fix the first."]);
});

test("the history that a Codex fork replays under new times is not new", async () => {
  const fork = { id: "019d7e3e-fae8-7a02", start: LATER, meta: { forked_from_id: "p" } };
  const replayed = oldCodex([{ ...failure("fatal: old"), at: LATER + 1 }], { id: "p", start: LATER });
  const own = (at) => oldCodex([{ ...failure("fatal: own"), at }]).replace(/.*\n/, "");
  const ownTurn = jsonl([rollout(LATER + 2, "event_msg", { type: "task_started", turn_id: "019d7e3e-fb0f-7ad1" })]);
  for (const rest of [own(LATER + 5000), ownTurn + own(LATER + 3)]) {
    expect((await scanFiles([oldCodex([], fork) + replayed + rest])).titles).toEqual(["fatal: own"]);
  }
});

test("a session without a record in the window is none", async () => {
  expect((await scanFiles([claude(STEPS, { start: NOW - 30 * HOUR })])).sessions).toEqual([]);
});
