import { type Document, isMap, isNode, isScalar, parseDocument, visit, type YAMLMap } from "yaml";
import { messageOf, PawlError } from "../../../system/errors.ts";
import { MEGABYTE } from "../../../system/files.ts";
import { oneLine, withPlainSpaces } from "../../../system/text.ts";
import { type Data, errorAt, MAX_DEPTH, TOO_DEEP } from "./data.ts";
import type { Splice, TaskSource } from "./requirement.ts";

/** YAML is many times dearer to read than the other kinds. */
const MAX_LENGTH = MEGABYTE;
/** It comes along from a chat, and YAML's own error says nothing of it. */
const FENCE = /^```/m;
const DEEP_LINE = new RegExp(String.raw`(?:[[{]\s{0,9}|- ){${MAX_DEPTH + 1}}`);

export function parseYamlData(source: TaskSource): Data {
  if (source.text.length > MAX_LENGTH)
    throw new PawlError("usage", `${source.path} is over the 1 MB that pawl reads of YAML.`);
  const deep = DEEP_LINE.exec(source.text);
  if (deep) throw errorAt(source, deep.index, TOO_DEEP);
  // A space in place of the BOM would indent the first line.
  const shift = source.text.startsWith("\ufeff") ? 1 : 0;
  const text = withPlainSpaces(source.text.slice(shift)).replace(/\r(?!\n)/g, "\n");
  // The library's own test for repeated keys takes quadratic time.
  const document = parseDocument(text, { prettyErrors: false, merge: true, uniqueKeys: false });
  const [error] = document.errors;
  if (error && FENCE.test(text)) throw errorAt(source, text.search(FENCE) + shift, "remove the Markdown fence.");
  if (error) throw errorAt(source, error.pos[0] + shift, `this is not valid YAML: ${error.message}.`);
  visit(document, {
    Map: (_, map) => refuseRepeatedKeys(source, map),
    // The id 1.10 is not the id 1.1.
    Scalar(_, scalar) {
      if (typeof scalar.value === "number") scalar.value = scalar.source;
    },
  });
  return {
    value: yamlValueOf(source, document),
    set(path, key, held) {
      const map = document.getIn(path, true);
      if (!isMap(map))
        throw new PawlError("usage", `${source.path}: ${path.join(".")} is an alias, so it cannot be marked.`);
      const splice = setIn(text, map, key, `${held}`, /\r\n?|\n/.exec(source.text)?.[0] ?? "\n");
      return { ...splice, start: splice.start + shift, end: splice.end + shift };
    },
  };
}

/** That is how a forgotten dash shows, and the second task would take the place of the first. */
function refuseRepeatedKeys(source: TaskSource, { items }: YAMLMap): void {
  const seen = new Set<unknown>();
  for (const key of items.map((pair) => pair.key).filter(isScalar)) {
    if (seen.has(key.value))
      throw errorAt(source, (key.range?.[0] ?? 0) + 1, `"${oneLine(`${key.value}`)}" is there twice.`);
    seen.add(key.value);
  }
}

function yamlValueOf({ path }: TaskSource, document: Document): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw new PawlError("usage", `${path}: ${messageOf(error)}`);
  }
}

function setIn(text: string, map: YAMLMap, key: string, value: string, lineEnd: string): Splice {
  const old = map.get(key, true);
  if (isNode(old) && old.range) {
    const [start, end] = old.range;
    const quote = old.type?.startsWith("QUOTE") ? text[start] : "";
    if (start < end) return { start, end, text: quote + value + quote };
    const afterColon = text.lastIndexOf(":", start) + 1;
    return { start: afterColon, end: afterColon, text: ` ${value}` };
  }
  const [start = 0, end = 0] = map.range ?? [];
  if (map.flow) return { start: start + 1, end: start + 1, text: `${key}: ${value}, ` };
  const line = `${" ".repeat(start - text.lastIndexOf("\n", start) - 1)}${key}: ${value}`;
  return { start: end, end, text: text[end - 1] === "\n" ? line + lineEnd : lineEnd + line };
}
