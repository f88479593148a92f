import { type Document, isMap, isNode, isScalar, visit } from "yaml";
import type { z } from "zod";
import { PawlError } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { count } from "../system/text.ts";
import { refuseNewer } from "../system/version.ts";
import { parseYaml, yamlValueOf } from "../system/yaml.ts";
import { type ConfigPath, type ConfigProblem, misspeltRoles, problemsOf } from "./problems.ts";
import { CONFIG_VERSION, configSchema } from "./schema.ts";

/** A config as its file has it. */
export type Written = z.input<typeof configSchema>;

/** What comes along from a web page or a chat, and of which YAML's own error says nothing. */
const PASTE_MARKS: [RegExp, string][] = [
  [/^```/m, "remove the Markdown fence"],
  [/:\u00a0/, "the space after the colon is a no-break space; type it again"],
];

const MAX_BYTES = 256 * 1024;
const MAX_SHOWN = 20;

/** What one file says, valid and without defaults. `roles` are the names that pawl itself casts. */
export function readConfigFile(file: string, roles: readonly string[]): Written {
  const text = readText(file, MAX_BYTES);
  const { document, value, error: syntax, lineAt } = parseYaml(text, { merge: true });
  const at = (offset: number, message: string): string => `${file}:${lineAt(offset)}: ${message}`;
  const refuseAny = (problems: ConfigProblem[]): void => {
    const lines = problems.slice(0, MAX_SHOWN).map(({ path, message }) => at(offsetOf(document, path), message));
    if (problems.length > MAX_SHOWN) lines.push(`${file}: and ${count(problems.length - MAX_SHOWN, "more mistake")}.`);
    if (lines.length > 0) throw new PawlError("usage", lines.join("\n"));
  };

  refuseNewer(file, document.get("version"), CONFIG_VERSION);
  if (syntax) {
    const complaint = syntax.code === "DUPLICATE_KEY" ? `Map keys must be unique: ${syntax.message}` : syntax.message;
    const pasted = PASTE_MARKS.find(([mark]) => mark.test(text));
    throw new PawlError("usage", pasted ? at(text.search(pasted[0]), pasted[1]) : at(syntax.pos[0], complaint));
  }

  // Looked for first, since a misspelt key may be among the empty ones that go next.
  const issues = configSchema.safeParse(value ?? {}).error?.issues ?? [];
  refuseAny(issues.filter(({ code }) => code === "unrecognized_keys").flatMap(problemsOf));
  // A key with nothing after it, as when its items are commented out, is as good as absent.
  visit(document, { Pair: (_, pair) => (isEmpty(pair.value) ? visit.REMOVE : undefined) });
  const values = yamlValueOf(document) ?? {};
  const parsed = configSchema.safeParse(values);
  refuseAny(parsed.success ? misspeltRoles(parsed.data, roles) : parsed.error.issues.flatMap(problemsOf));
  return values as Written;
}

function isEmpty(value: unknown): boolean {
  return value === null || (isScalar(value) && value.value === null);
}

/** Where the key at `path` stands, or the nearest thing around it. */
function offsetOf(document: Document, path: ConfigPath): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}
