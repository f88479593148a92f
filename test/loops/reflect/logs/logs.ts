import { randomUUID } from "node:crypto";

/** A conversation, in the same terms for every agent. */
type Step =
  | { user: string }
  | { say: string }
  | { run: string; output?: string; exit?: number }
  | { tool: string; input?: object; error?: string }
  | { reject: string }
  | { interrupt: true };

export const HOUR = 60 * 60 * 1000;
export const NOW = Date.parse("2020-03-10T02:00:00Z");

const iso = (time) => new Date(time).toISOString();
const text = (words, type = "text") => [{ type, text: words }];
export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Writes one step every ten seconds, unless a step says `at`. */
function writer(header, recordsOf, render = jsonl) {
  return (steps: (Step & { at?: number })[], options = {}) => {
    const session = { id: randomUUID(), cwd: "/work/app", start: NOW - 5 * HOUR, ...options };
    const records = steps.flatMap((step, index) =>
      recordsOf({ output: "", exit: 0, input: {}, ...step }, step.at ?? session.start + (index + 1) * 10_000, {
        ...session,
        call: `call_${session.id}_${index}`,
      }),
    );
    return render([...header(session), ...records]);
  };
}

const REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

export const claude = writer(
  () => [],
  (step, at, { id, cwd, call, extra }) => {
    const record = (type, content) => ({
      type,
      uuid: `${type}-${call}`,
      sessionId: id,
      cwd,
      timestamp: iso(at),
      message: { role: type, content },
      ...extra,
    });
    const use = (name, input, content, is_error) => [
      record("assistant", [{ type: "tool_use", id: call, name, input }]),
      record("user", [{ type: "tool_result", tool_use_id: call, content, is_error }]),
    ];
    if (step.user) return [record("user", step.user)];
    if (step.say) return [record("assistant", text(step.say))];
    if (step.interrupt) return [record("user", text("[Request interrupted by user]"))];
    if (step.reject) return use("Bash", { command: step.reject }, REJECTED, true);
    if (step.tool) return use(step.tool, step.input, step.error ?? "ok", Boolean(step.error));
    const output = step.exit ? `Exit code ${step.exit}\n${step.output}` : step.output;
    return use("Bash", { command: step.run }, output, step.exit > 0);
  },
);

export const rollout = (at, type, payload) => ({ timestamp: iso(at), type, payload });

function codexWriter(hasItems) {
  return writer(
    ({ id, cwd, start, meta }) => [rollout(start, "session_meta", { id, cwd, timestamp: iso(start), ...meta })],
    (step, at, { call }) => {
      const event = (payload) => rollout(at, "event_msg", payload);
      const item = (fields) => event({ type: "item_completed", item: fields });
      const use = (name, input, output, ...between) => [
        rollout(at, "response_item", { type: "function_call", name, call_id: call, arguments: JSON.stringify(input) }),
        ...between,
        rollout(at, "response_item", { type: "function_call_output", call_id: call, output }),
      ];
      if (step.user && hasItems) return [item({ type: "UserMessage", content: text(step.user) })];
      if (step.user) return [event({ type: "user_message", message: step.user })];
      if (step.say && hasItems) return [item({ type: "AgentMessage", content: text(step.say, "Text") })];
      if (step.say) return [event({ type: "agent_message", message: step.say })];
      if (step.interrupt) return [event({ type: "turn_aborted", reason: "interrupted" })];
      if (step.reject) return use("exec_command", { cmd: step.reject }, "exec command rejected by user");
      if (step.tool) return use(step.tool, step.input, step.error ? `${step.tool} failed: ${step.error}` : "ok");
      const execution = { command: ["bash", "-lc", step.run], aggregated_output: step.output, exit_code: step.exit };
      return use(
        "exec_command",
        { cmd: step.run },
        `Chunk ID: 4a3a57\nProcess exited with code ${step.exit}\nOutput:\n${step.output}`,
        hasItems ? item({ type: "CommandExecution", ...execution }) : event({ type: "exec_command_end", ...execution }),
      );
    },
  );
}

export const codex = codexWriter(true);
export const oldCodex = codexWriter(false);

function geminiRecords(step, at, { call }) {
  const message = (type, fields) => ({ id: `message_${call}`, timestamp: iso(at), type, content: "", ...fields });
  const use = (name, args, status, response) => {
    const done = message("gemini", {
      toolCalls: [{ id: call, name, args, status, result: [{ functionResponse: { response } }] }],
    });
    return [message("gemini", { toolCalls: [{ id: call, name, args, status: "scheduled" }] }), done, done];
  };
  if (step.user) return [message("user", { content: [{ text: step.user }] })];
  if (step.say) return [message("gemini", { content: step.say })];
  if (step.interrupt) return [message("info", { content: "Request cancelled." })];
  if (step.reject) return use("run_shell_command", { command: step.reject }, "cancelled", { error: "User cancelled" });
  if (step.tool) return use(step.tool, step.input, step.error ? "error" : "success", { error: step.error });
  const output = `Output: ${step.output || "(empty)"}${step.exit ? `\nExit Code: ${step.exit}` : ""}`;
  return use("run_shell_command", { command: step.run }, "success", { output });
}

const geminiHeader = ({ id, start, meta }) => [{ sessionId: id, projectHash: "", startTime: iso(start), ...meta }];
const document = ([header, ...messages]) => JSON.stringify({ ...header, messages }, null, 2);

export const gemini = writer(geminiHeader, geminiRecords);
export const oldGemini = writer(geminiHeader, geminiRecords, document);

export const opencode = writer(
  ({ id, cwd, start, meta }) => [{ info: { id: `ses_${id}`, directory: cwd, time: { created: start }, ...meta } }],
  (step, at) => {
    const message = (role, parts, info) => [{ info: { role, time: { created: at }, ...info }, parts }];
    const use = (tool, state) => message("assistant", [{ type: "tool", tool, state }]);
    if (step.user) return message("user", text(step.user));
    if (step.say) return message("assistant", text(step.say));
    if (step.interrupt) return message("assistant", [], { error: { name: "MessageAbortedError" } });
    if (step.tool) {
      return use(step.tool, { status: step.error ? "error" : "completed", input: step.input, error: step.error });
    }
    const input = { command: step.run ?? step.reject };
    if (step.reject) return use("bash", { status: "error", input, error: "The user rejected permission to use this" });
    return use("bash", { status: "completed", input, output: step.output, metadata: { exit: step.exit } });
  },
  document,
);

function piWriter(shell, ending) {
  return writer(
    ({ id, cwd, start, meta }) => [{ type: "session", id, cwd, timestamp: iso(start), ...meta }],
    (step, at, { call }) => {
      const message = (role, fields) => ({ type: "message", timestamp: iso(at), message: { role, ...fields } });
      const use = (name, input, result) => [
        message("assistant", { content: [{ type: "toolCall", id: call, name, arguments: input }] }),
        message("toolResult", { toolCallId: call, toolName: name, ...result }),
      ];
      if (step.user) return [message("user", { content: text(step.user) })];
      if (step.say) return [message("assistant", { content: text(step.say) })];
      if (step.interrupt || step.reject) return [message("assistant", { content: [], stopReason: "aborted" })];
      if (step.tool) return use(step.tool, step.input, { content: text(step.error ?? "ok"), isError: !!step.error });
      return use(shell, { command: step.run }, ending(step));
    },
  );
}

export const pi = piWriter("bash", ({ output, exit }) => ({
  content: text(exit ? `${output}\n\nCommand exited with code ${exit}` : output),
  isError: exit > 0,
}));
export const openclaw = piWriter("exec", ({ output, exit }) => ({
  content: text(output),
  details: { exitCode: exit },
}));

export const WRITERS = { claude, codex, oldCodex, gemini, oldGemini, opencode, pi, openclaw };

export const journal = (run, loop, entries = []) =>
  jsonl([{ type: "run-started", run, loop }, ...entries].map((entry) => ({ ...entry, at: iso(NOW - 6 * HOUR) })));
