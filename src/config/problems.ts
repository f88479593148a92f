import { closest, distance } from "fastest-levenshtein";
import { z } from "zod";
import { type Config, configSchema } from "./schema.ts";

export type ConfigPath = readonly PropertyKey[];

/** What is wrong with a config, in the words of one who writes YAML. */
export interface ConfigProblem {
  path: ConfigPath;
  message: string;
}

const KINDS: Record<string, string> = {
  string: "text; put it in quotes",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list, such as [a, b]",
  record: "names, each with its value",
};

export function problemsOf(issue: z.core.$ZodIssue): ConfigProblem[] {
  const { path } = issue;
  if (issue.code !== "unrecognized_keys")
    return [{ path, message: `${path.join(".") || "the file"}: ${complaintOf(issue)}` }];
  return issue.keys.map((key) => ({
    path: [...path, key],
    message: `unknown key "${key}". ${adviceOn(key, path)}`,
  }));
}

/** Rewords the complaints that the schema has left to zod. */
function complaintOf(issue: z.core.$ZodIssue): string {
  if (issue.code !== "invalid_type" || !issue.message.startsWith("Invalid input")) return issue.message;
  if (issue.message.endsWith("received undefined")) return "is missing";
  if (issue.expected === "object") return `must hold keys, among them: ${keysAt(issue.path).join(", ")}`;
  const kind = KINDS[issue.expected];
  return kind ? `must be ${kind}` : issue.message;
}

/** A key may be spelt well and stand at the wrong depth, as a limit does that is written like its flag. */
function adviceOn(key: string, path: ConfigPath): string {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  const keyAt = (place: ConfigPath): string | undefined => keysAt(place).find((known) => plain(known) === plain(key));
  if (!keyAt(path)) {
    for (const section of ["limits", "reflect"]) {
      if (keyAt([section])) return `"${keyAt([section])}" belongs under "${section}".`;
    }
    if (keyAt([])) return `"${keyAt([])}" belongs at the top level.`;
  }
  return `The nearest known key is "${nearest(key, keysAt(path))}".`;
}

/** Any name may be a role, so only a near miss of a known one is taken for a mistake. */
export function misspeltRoles(config: Config, roles: readonly string[]): ConfigProblem[] {
  return Object.keys(config.roles)
    .filter((name) => !roles.includes(name) && isNearMiss(name.toLowerCase(), nearest(name, roles)))
    .map((name) => ({
      path: ["roles", name],
      message: `unknown role "${name}". The nearest known role is "${nearest(name, roles)}".`,
    }));
}

/** People seldom mistype a first letter, so `reader` is a word of its own and no slip for `grader`. */
function isNearMiss(name: string, known: string): boolean {
  return distance(name, known) <= (name[0] === known[0] ? 2 : 1);
}

function nearest(name: string, known: readonly string[]): string {
  return closest(name.toLowerCase(), known);
}

/** Made once, and only for a config with a mistake. */
let jsonSchema: z.core.JSONSchema.JSONSchema | undefined;

function keysAt(path: ConfigPath): string[] {
  jsonSchema ??= z.toJSONSchema(configSchema, { io: "input" });
  let schema: z.core.JSONSchema._JSONSchema | undefined = jsonSchema;
  for (const key of path) {
    if (typeof schema === "object") schema = schema.properties?.[String(key)] ?? schema.additionalProperties;
  }
  return typeof schema === "object" ? Object.keys(schema.properties ?? {}) : [];
}
