import { closest, distance } from "fastest-levenshtein";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { z } from "zod";
import { messageOf, PawlError } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { type Config, configSchema } from "./schema.ts";

/** A config as its file has it. */
export type Written = z.input<typeof configSchema>;

const KINDS: Record<string, string> = {
  string: "text; put it in quotes",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list, such as [a, b]",
  record: "names, each with its value",
};

/** What comes along from a web page or a chat, and of which YAML's own error says nothing. */
const PASTE_MARKS: [RegExp, string][] = [
  [/^```/m, "remove the Markdown fence"],
  [/:\u00a0/, "the space after the colon is a no-break space; type it again"],
];

const MAX_BYTES = 256 * 1024;

type Path = readonly PropertyKey[];

interface Problem {
  path: Path;
  message: string;
}

/** What one file says, valid and without defaults. `roles` are the names that pawl itself casts. */
export function readConfigFile(file: string, roles: readonly string[]): Written {
  const lineCounter = new LineCounter();
  const text = readText(file, MAX_BYTES);
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const at = (offset: number, message: string): string => `${file}:${lineCounter.linePos(offset).line}: ${message}`;

  const [syntax] = document.errors;
  if (syntax) {
    const pasted = PASTE_MARKS.find(([mark]) => mark.test(text));
    throw new PawlError("usage", pasted ? at(text.search(pasted[0]), pasted[1]) : at(syntax.pos[0], syntax.message));
  }
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      const message = `YAML takes *${alias.source} for an alias. Put a glob in quotes: "*${alias.source}"`;
      throw new PawlError("usage", at(alias.range?.[0] ?? 0, message));
    },
  });
  const unknownKeys = configSchema.safeParse(valuesOf(document, file)).error?.issues.filter(isUnknownKey) ?? [];
  // A known key with nothing after it, as when its items are commented out, is as good as absent.
  if (unknownKeys.length === 0)
    visit(document, { Pair: (_, { value }) => (isEmpty(value) ? visit.REMOVE : undefined) });
  const values = valuesOf(document, file);
  const parsed = configSchema.safeParse(values);
  const problems = parsed.success
    ? misspeltRoles(parsed.data, roles)
    : (unknownKeys.length > 0 ? unknownKeys : parsed.error.issues).flatMap(describeIssue);
  if (parsed.success && problems.length === 0) return values as Written;
  throw new PawlError("usage", problems.map(({ path, message }) => at(offsetOf(document, path), message)).join("\n"));
}

function valuesOf(document: Document, file: string): unknown {
  try {
    return document.toJS() ?? {};
  } catch (error) {
    throw new PawlError("usage", `${file}: ${messageOf(error)}`);
  }
}

function isEmpty(value: unknown): boolean {
  return value === null || (isScalar(value) && value.value === null);
}

function isUnknownKey({ code }: z.core.$ZodIssue): boolean {
  return code === "unrecognized_keys";
}

function describeIssue(issue: z.core.$ZodIssue): Problem[] {
  const { path } = issue;
  if (issue.code !== "unrecognized_keys")
    return [{ path, message: `${path.join(".") || "the file"}: ${complaintOf(issue)}` }];
  return issue.keys.map((key) => ({
    path: [...path, key],
    message: `unknown key "${key}". ${adviceOn(key, path)}`,
  }));
}

/** What the schema has not put in its own words, in those of one who writes YAML. */
function complaintOf(issue: z.core.$ZodIssue): string {
  if (issue.code !== "invalid_type" || !issue.message.startsWith("Invalid input")) return issue.message;
  if (issue.message.endsWith("received undefined")) return "is missing";
  if (issue.expected === "object") return `must hold keys, among them: ${keysAt(issue.path).join(", ")}`;
  const kind = KINDS[issue.expected];
  return kind ? `must be ${kind}` : issue.message;
}

/** A key may be spelt well and stand at the wrong depth, as a limit does that is written like its flag. */
function adviceOn(key: string, path: Path): string {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  const keyAt = (place: Path): string | undefined => keysAt(place).find((known) => plain(known) === plain(key));
  if (!keyAt(path)) {
    for (const section of ["limits", "reflect"]) {
      if (keyAt([section])) return `"${keyAt([section])}" belongs under "${section}".`;
    }
    if (keyAt([])) return `"${keyAt([])}" belongs at the top level.`;
  }
  return `The nearest known key is "${nearest(key, keysAt(path))}".`;
}

/** Any name may be a role, so only a near miss of a known one is taken for a mistake. */
function misspeltRoles(config: Config, roles: readonly string[]): Problem[] {
  return Object.keys(config.roles)
    .filter((name) => !roles.includes(name) && distance(name.toLowerCase(), nearest(name, roles)) <= 2)
    .map((name) => ({
      path: ["roles", name],
      message: `unknown role "${name}". The nearest known role is "${nearest(name, roles)}".`,
    }));
}

function nearest(name: string, known: readonly string[]): string {
  return closest(name.toLowerCase(), known);
}

function keysAt(path: Path): string[] {
  let schema: z.core.JSONSchema._JSONSchema | undefined = z.toJSONSchema(configSchema, { io: "input" });
  for (const key of path) {
    if (typeof schema === "object") schema = schema.properties?.[String(key)] ?? schema.additionalProperties;
  }
  return typeof schema === "object" ? Object.keys(schema.properties ?? {}) : [];
}

/** Where the key at `path` stands, or the nearest thing around it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}
