import { sha256 } from "../../system/hash.ts";
import type { CallRequest } from "../agent.ts";
import { saveFile } from "../agent-process.ts";

/** A first message with this id takes the place of its own, which holds the folder's path, tree and `GEMINI.md`. */
const CONTEXT_ID = sha256("environment-context", 32);

/**
 * Gemini CLI takes each `@word` on standard input for a file to attach, and rewrites the text around it. What it loads
 * from a session's file it sends as it is. Nothing for a builder's prompt that it would leave alone.
 */
export function sessionFile(request: CallRequest, prompt: string): string | undefined {
  const judges = request.access !== "write";
  if (!judges && !prompt.includes("@")) return undefined;
  const said = (id: string, text: string): object => ({ id, type: "user", content: [{ text }] });
  const messages = [
    ...(judges ? [said(CONTEXT_ID, "Give paths from the working folder, which is `.`.")] : []),
    // It drops a message that looks like one of its commands.
    said("prompt", /^\s*([/?]|<(session|hook)_context>)/.test(prompt) ? `The task:\n${prompt}` : prompt),
  ];
  return saveFile(request, "session.json", JSON.stringify({ sessionId: "pawl", projectHash: "pawl", messages }));
}
