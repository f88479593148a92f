import { z } from "zod";
import { parseDuration } from "../system/duration.ts";

export const text = z.string().trim().min(1, "must not be empty");

/** YAML reads `true` and `8080` as other things than text, which in a command or a variable they are not. */
export const word = z.union([z.string(), z.number(), z.boolean()], "must be text").transform(String);

/** One item may stand where a list is expected. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value) => [value ?? []].flat(), z.array(item));
}

/** A number may be in quotes. */
export function amount(number: z.ZodType<number>): z.ZodType<number> {
  return z.preprocess(
    (value) => (typeof value === "string" && /^\d+(\.\d+)?$/.test(value) ? Number(value) : value),
    number,
  );
}

export const duration = word
  .transform((value, context) => {
    const ms = parseDuration(value);
    if (ms === undefined) context.addIssue("must be a time with its unit, such as 90s, 20m or 2h");
    return ms ?? z.NEVER;
  })
  .meta({ type: "string", pattern: "^\\s*\\d.*[A-Za-z]\\s*$" });
