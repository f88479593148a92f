import { closest } from "fastest-levenshtein";
import { z } from "zod";
import { type FlagSpec, type FlagTable, isNegation, type OptionsOf, optionName } from "../command/flags.ts";
import { LIMIT_FLAGS } from "../command/shared-flags.ts";
import type { ValueType } from "../command/values.ts";
import { configSchema } from "../config/schema.ts";
import { PawlError } from "../system/errors.ts";

type LimitOptions = Omit<OptionsOf<typeof LIMIT_FLAGS>, "cwd">;

export const nonEmptyText = z.string().trim().min(1, "must not be empty");

/** Checks what a program has passed against the flags and any `further` options, and tells of its faults in one line. */
export function readOptions<Flags extends FlagTable>(
  flags: Flags,
  given: unknown,
  further: z.ZodRawShape = {},
): OptionsOf<Flags> {
  const shape = { ...further, ...shapeOf(flags) };
  const options = z.strictObject(shape).safeParse(given);
  // The shape and the type are made from the same table.
  if (options.success) return options.data as OptionsOf<Flags>;
  const { issues } = options.error;
  const fault = issues.map(({ path, message }) => (path.length > 0 ? `\`${path.join(".")}\`: ${message}` : message));
  const [unknown] = issues.flatMap((issue) => (issue.code === "unrecognized_keys" && !issue.path[0] ? issue.keys : []));
  const hint = unknown && `The nearest known key is "${closest(unknown, Object.keys(shape))}".`;
  throw new PawlError("usage", `${fault.join("; ")}.`, hint || undefined);
}

/** Only those that were given, so that they can be laid over others. */
export function limitsGiven(options: LimitOptions): LimitOptions {
  const names = Object.keys(LIMIT_FLAGS).map(optionName);
  return Object.fromEntries(
    Object.entries(options).filter(([name, value]) => names.includes(name) && value !== undefined),
  );
}

function shapeOf(flags: FlagTable): z.ZodRawShape {
  // `--model NAME` and `--no-model` are one option.
  const options = new Map<string, { schema: z.ZodType; usual: unknown }>();
  for (const [flag, spec] of Object.entries(flags)) {
    if (spec.isCliOnly) continue;
    const twin = options.get(optionName(flag));
    const schema = twin ? twin.schema.or(schemaOf(spec)) : schemaOf(spec);
    // As in commander, a negation turns the option on by default only if it comes first.
    const usual = spec.default ?? (twin ? twin.usual : isNegation(flag) || undefined);
    options.set(optionName(flag), { schema, usual });
  }
  return Object.fromEntries(
    [...options].map(([name, { schema, usual }]) => [
      name,
      usual === undefined ? schema.optional() : schema.default(usual),
    ]),
  );
}

function schemaOf({ takes, isRepeatable }: FlagSpec): z.ZodType {
  if (!takes) return z.boolean();
  return isRepeatable ? z.array(valueSchemaOf(takes)) : valueSchemaOf(takes);
}

function valueSchemaOf(type: ValueType): z.ZodType {
  switch (type.kind) {
    case "text":
      return nonEmptyText;
    case "any text":
      return z.string();
    case "text or number":
      return nonEmptyText.or(z.int().positive());
    case "quantity":
      return nonEmptyText.or(z.number());
    case "names or number":
      return z.union([z.string(), z.array(z.string()), z.number()], "must be a number, or names");
    case "agent":
      return nonEmptyText.or(configSchema.shape.agents.unwrap().valueType);
    case "choice":
      return z.enum(type.offer);
    case "number":
      return z.number().refine(type.allows, `must be ${type.expected}`);
    case "duration": {
      const problem = `must be milliseconds, or ${type.expected}`;
      const milliseconds = z.number(problem).refine(type.allows, problem);
      return z.preprocess((given) => (typeof given === "string" ? type.parse(given) : given), milliseconds);
    }
  }
}
