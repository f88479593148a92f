import { asFields, asNumber, asText, contentText } from "../../system/fields.ts";
import { parseJson } from "../../system/text.ts";
import type { ToolResult } from "../log-events.ts";

type ToolOutput = Pick<ToolResult, "outcome" | "text" | "exitCode"> | { runningAs: number };

const HEADED = /^(?:Command: |Chunk ID: |Wall time|Exit code: |Process (?:exited|running) |Script \w+\n)/;
const REJECTED = /^.{0,200}(?:rejected|aborted) by (?:the )?user/;
/** How Codex words the failure of a tool itself: `apply_patch verification failed: …`. */
const TOOL_FAILURE = /^(?:[\w/]+(?: \w+)? (?:failed|error): |failed (?:to|in) |command timed out|unsupported call)/;

/** Codex flags no failure. It is in a header, in JSON inside the string, or only in the wording. */
export function readToolOutput(output: unknown): ToolOutput {
  const { header, body } = splitHeader(contentText(output));
  const stated = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(header)?.[1];
  if (stated) return ended(body, Number(stated));

  const printed = asFields(body.startsWith("{") ? parseJson(body) : undefined);
  const exitCode = asNumber(printed.exit_code ?? asFields(printed.metadata).exit_code);
  if (exitCode !== undefined) return ended(asText(printed.output), exitCode);

  const running = /^Process running with session ID (\d+)$/m.exec(header)?.[1] ?? asNumber(printed.session_id);
  if (running !== undefined) return { runningAs: Number(running) };
  if (header.startsWith("Script completed")) return { outcome: "ok", text: body };
  if (REJECTED.test(body)) return { outcome: "rejected", text: body };
  return { outcome: header.startsWith("Script failed") || TOOL_FAILURE.test(body) ? "failed" : "ok", text: body };
}

function splitHeader(text: string): { header: string; body: string } {
  if (!HEADED.test(text)) return { header: "", body: text };
  const end = /^Output:\n*/m.exec(text);
  if (!end) return { header: text, body: text };
  return { header: text.slice(0, end.index), body: text.slice(end.index + end[0].length) };
}

function ended(text: string, exitCode: number): ToolOutput {
  return { outcome: exitCode === 0 ? "ok" : "failed", text, exitCode };
}
