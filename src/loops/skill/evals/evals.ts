import { posix } from "node:path";
import { distance } from "fastest-levenshtein";
import { z } from "zod";
import { listOf } from "../../../config/values.ts";
import { messageOf, PawlError } from "../../../system/errors.ts";
import { MEGABYTE, readText } from "../../../system/files.ts";
import { count, countJsonValues, oneLine } from "../../../system/text.ts";

/** One task that a skill should help with, and how to tell whether it was done. */
export interface Eval {
  id: string;
  name: string;
  prompt: string;
  expectedOutput: string;
  expectations: string[];
  /** Paths from the skill's folder. */
  files: string[];
  check: string | null;
  /** Of the project, for a trial that works in a copy of it. */
  commit: string | null;
  /** In a trigger set, this alone decides. */
  shouldTrigger: boolean | null;
}

const MAX_EVALS = 500;
const MAX_VALUES = 100_000;

const text = z.string("must be text").trim();
const required = text.min(1, "must not be empty");
const label = z.union([text, z.number().transform(String)], "must be text or a number");
const optional = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | null> =>
  schema.nullish().transform((value) => value || null);

/** `expectedOutput` and `Check` would otherwise be passed over in silence. */
const fields = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> =>
  z.preprocess(withPlainKeys, z.object(shape, "must be an object"));

const expectation = z.union(
  [
    text,
    fields({ text }).transform((item) => item.text),
    fields({ description: text }).transform((item) => item.description),
  ],
  "must be text, or an object with a `text`",
);

const task = fields({
  id: optional(label),
  name: optional(label),
  prompt: required,
  expected_output: optional(label),
  expectations: listOf(expectation),
  assertions: listOf(expectation),
  files: listOf(required.transform((path) => posix.normalize(path.replaceAll("\\", "/")).replace(/\/$/, ""))),
  check: optional(text),
  commit: optional(text),
}).transform(({ expected_output, expectations, assertions, ...rest }) => ({
  ...rest,
  expectedOutput: expected_output ?? "",
  expectations: [...new Set([...expectations, ...assertions])].filter(Boolean),
  shouldTrigger: null,
}));

const trigger = fields({
  id: optional(label),
  query: required,
  should_trigger: z.union([z.boolean(), z.stringbool()], "must be true or false"),
}).transform(({ id, query, should_trigger }) => ({
  id,
  name: null,
  prompt: query,
  shouldTrigger: should_trigger,
  expectedOutput: "",
  expectations: [],
  files: [],
  check: null,
  commit: null,
}));

/** Reads an `evals.json`, or a trigger set. */
export function readEvals(file: string, areTriggers: boolean): Eval[] {
  const refuse = (problem: string, hint?: string): PawlError => new PawlError("usage", `${file}: ${problem}.`, hint);
  const source = readText(file, 4 * MEGABYTE);
  if (countJsonValues(source) > MAX_VALUES) throw refuse(`it holds over ${count(MAX_VALUES, "value")}`);
  let json: unknown;
  try {
    json = JSON.parse(source);
  } catch (error) {
    throw refuse(`it is not valid JSON. ${oneLine(messageOf(error))}`);
  }
  const items = Array.isArray(json) ? json : fields({ evals: z.array(z.unknown()) }).safeParse(json).data?.evals;
  if (!items) throw refuse("it must be a list of evals, or an object with such a list as `evals`");
  if (items.length === 0) throw refuse("it holds no evals", "Add some, or delete the file to have them drafted.");
  if (items.length > MAX_EVALS) throw refuse(`it holds ${items.length} evals, and may hold ${MAX_EVALS}`);

  const ids = new Set<string>();
  return items.map((item, index) => {
    const { data, error } = (areTriggers ? trigger : task).safeParse(item);
    if (!data) {
      const [issue] = error.issues;
      const isTrigger = !areTriggers && trigger.safeParse(item).success;
      const hint = isTrigger ? "A trigger set belongs in evals/triggers.json, and is run with --triggers." : undefined;
      throw refuse(`${[`eval ${index + 1}`, ...(issue?.path.slice(0, 1) ?? [])].join(": ")} ${issue?.message}`, hint);
    }
    // Other tools' keys are passed over, but a slip of this one would hand the verdict to a model unnoticed.
    const slip = Object.keys(item ?? {}).find((key) => distance(key.toLowerCase(), "check") === 1);
    if (slip && typeof Object(item)[slip] === "string") throw refuse(`eval ${index + 1} has "${slip}", not "check"`);
    const id = data.id ?? String(index + 1);
    if (ids.has(id)) throw refuse(`two evals have the id "${oneLine(id)}"`);
    ids.add(id);
    return { ...data, id, name: data.name ?? oneLine(data.prompt, 60) };
  });
}

function withPlainKeys(value: unknown): unknown {
  if (!(value instanceof Object) || Array.isArray(value)) return value;
  const plain = (key: string): string => key.trim().replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, "_");
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [plain(key).toLowerCase(), field]));
}
