import { closest } from "fastest-levenshtein";
import { z } from "zod";
import { PawlError } from "../system/errors.ts";

/** Validates what a program has passed, and tells of its faults in one line. */
export function readOptions<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const options = schema.safeParse(given);
  if (options.success) return options.data;
  const { issues } = options.error;
  const fault = issues.map(({ path, message }) => (path.length > 0 ? `\`${path.join(".")}\`: ${message}` : message));
  const unknown = issues.flatMap((issue) =>
    issue.code === "unrecognized_keys" && !issue.path[0] ? issue.keys : [],
  )[0];
  const known = schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
  const hint = unknown && known.length > 0 ? `The nearest known key is "${closest(unknown, known)}".` : undefined;
  throw new PawlError("usage", `${fault.join("; ")}.`, hint);
}
