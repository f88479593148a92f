import { z } from "zod";
import { clip, oneLine, parseJson } from "../../system/text.ts";

export type ParsedReply<Value> = { valid: true; value: Value } | { valid: false; problem: string };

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
  const whole = parseJson(reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1));
  const parts = [...reply.split(/^\s*```.*$/m), reply.trim().split("\n").at(-1) ?? ""].map(parseJson);
  const found = whole === undefined ? parts.filter((part) => typeof part === "object") : [whole];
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

/** The reason on a last line `BLOCKED: reason`, however it is marked up. The word anywhere else means nothing. */
export function blockedReason(reply: string): string | undefined {
  const reason = /^[\s*_`]*BLOCKED[*_`]*:(.*)$/.exec(reply.trimEnd().split(/\r?\n/).at(-1) ?? "")?.[1];
  return reason === undefined ? undefined : oneLine(reason, 1000).replace(/^[*_` ]+|[*_`]+$/g, "") || "no reason given";
}
