import { MEGABYTE } from "../system/files.ts";
import { fenced } from "../system/text.ts";
import type { CallRequest } from "./agent.ts";

/** Of a longer reply, the end is kept. */
export const MAX_REPLY_SIZE = 4 * MEGABYTE;

/** For an agent that sends its reply in pieces. */
export function appendToReply(reply: string, piece: string): string {
  const longer = reply + piece;
  // Cutting copies the text, so it waits until there is much to cut.
  return longer.length > MAX_REPLY_SIZE + MEGABYTE ? longer.slice(-MAX_REPLY_SIZE) : longer;
}

/** For an agent that cannot be given a schema in any other way. */
export function promptWithSchema({ prompt, schema }: CallRequest): string {
  if (!schema) return prompt;
  const instruction = "Reply with one JSON object that satisfies this JSON Schema, and with nothing else:";
  return `${prompt.trimEnd()}\n\n${instruction}\n\n${fenced(JSON.stringify(schema), "json")}\n`;
}

/** Without `$schema`, since a CLI may refuse to start with the current draft. */
export function schemaText({ $schema: _draft, ...schema }: Record<string, unknown>): string {
  return JSON.stringify(schema);
}
