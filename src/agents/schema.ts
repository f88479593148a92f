import { fenced } from "../system/text.ts";
import type { CallRequest } from "./agent.ts";

/** For an agent that cannot be given a schema in any other way. */
export function promptWithSchema({ prompt, schema }: CallRequest): string {
  if (!schema) return prompt;
  const instruction = "Reply with one JSON object that satisfies this JSON Schema, and with nothing else:";
  return `${prompt.trimEnd()}\n\n${instruction}\n\n${fenced(JSON.stringify(schema), "json")}\n`;
}

/** Without `$schema`, since Claude Code refuses to start with the current draft. */
export function schemaText({ $schema: _draft, ...schema }: Record<string, unknown>): string {
  return JSON.stringify(schema);
}
