import { z } from "zod";
import { clip, oneLine, parseJson } from "../../system/text.ts";

export type ParsedReply<Value> = { valid: true; value: Value } | { valid: false; problem: string };

/** Each that does not fit the schema costs a list of complaints. */
const MAX_VALUES = 100_000;
const MAX_PARTS = 100;

/** The schema as a model is given it: every property required and no others, which strict modes insist on. */
export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...jsonSchema } = z.toJSONSchema(schema, {
    override({ jsonSchema: node }) {
      if (node.type === "object") node.required = Object.keys(node.properties ?? {});
      delete node.default;
    },
  });
  return jsonSchema;
}

/** Finds the JSON in a reply, bare, in a code block or among prose, and validates it. */
export function readReply<Value>(reply: string, schema: z.ZodType<Value>): ParsedReply<Value> {
  const whole = parseJson(reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1), MAX_VALUES);
  const parts = whole === undefined ? jsonLikeParts(reply) : [];
  if (parts.length > MAX_PARTS) return { valid: false, problem: `It holds more than ${MAX_PARTS} blocks of JSON.` };
  const maxValues = MAX_VALUES / parts.length;
  const found = [whole, ...parts.map((part) => parseJson(part, maxValues))].filter((json) => json !== undefined);
  const readings = found.map((json) => schema.safeParse(json));
  const values = readings.flatMap((reading) => (reading.success ? [reading.data] : []));

  // One of two answers may be a quotation from what was judged, and guessing which would let that text decide.
  if (new Set(values.map((value) => JSON.stringify(value))).size > 1) {
    return { valid: false, problem: "It holds more than one answer." };
  }
  if (values[0] !== undefined) return { valid: true, value: values[0] };
  const error = readings.at(-1)?.error;
  return { valid: false, problem: error ? clip(z.prettifyError(error), 1000) : "It holds no JSON object." };
}

/** What stands in and between code blocks, and the last line. */
function jsonLikeParts(reply: string): string[] {
  const parts = [...reply.split(/^[^\S\r\n\u2028\u2029]*```.*$/m), reply.trim().split("\n").at(-1) ?? ""];
  return parts.filter((part) => /^\s*(?:[{[]|null\s*$)/.test(part));
}

/** The reason on a last line `BLOCKED: reason`, however it is marked up. The word anywhere else means nothing. */
export function blockedReason(reply: string): string | undefined {
  const reason = /^[\s*_`]*BLOCKED[*_`]*:(.*)$/.exec(reply.trimEnd().split(/\r?\n/).at(-1) ?? "")?.[1];
  return reason === undefined ? undefined : oneLine(reason, 1000).replace(/^[*_` ]+|[*_`]+$/g, "") || "no reason given";
}
