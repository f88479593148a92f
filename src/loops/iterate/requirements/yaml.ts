import { isMap, isNode, visit, type YAMLMap } from "yaml";
import { PawlError } from "../../../system/errors.ts";
import { MEGABYTE } from "../../../system/files.ts";
import { withPlainSpaces } from "../../../system/text.ts";
import { parseYaml, yamlValueOf } from "../../../system/yaml.ts";
import { type Data, errorAt } from "./data.ts";
import type { Splice, TaskSource } from "./requirement.ts";

/** YAML is many times dearer to read than the other kinds. */
const MAX_LENGTH = MEGABYTE;
/** It comes along from a chat, and YAML's own error says nothing of it. */
const FENCE = /^```/m;

export function parseYamlData(source: TaskSource): Data {
  if (source.text.length > MAX_LENGTH)
    throw new PawlError("usage", `${source.path} is over the 1 MB that pawl reads of YAML.`);
  // A space in place of the BOM would indent the first line.
  const shift = source.text.startsWith("\ufeff") ? 1 : 0;
  const text = withPlainSpaces(source.text.slice(shift)).replace(/\r(?!\n)/g, "\n");
  const { document, error } = parseYaml(text, { merge: true });
  if (error && FENCE.test(text)) throw errorAt(source, text.search(FENCE) + shift, "remove the Markdown fence.");
  if (error)
    throw errorAt(
      source,
      error.pos[0] + shift,
      `${error.code === "DUPLICATE_KEY" ? "" : "this is not valid YAML: "}${error.message}.`,
    );
  visit(document, {
    // The id 1.10 is not the id 1.1.
    Scalar(_, scalar) {
      if (typeof scalar.value === "number") scalar.value = scalar.source;
    },
  });
  return {
    value: yamlValueOf(document),
    set(path, key, held) {
      const map = document.getIn(path, true);
      if (!isMap(map))
        throw new PawlError("usage", `${source.path}: ${path.join(".")} is an alias, so it cannot be marked.`);
      const splice = setIn(text, map, key, `${held}`, /\r\n?|\n/.exec(source.text)?.[0] ?? "\n");
      return { ...splice, start: splice.start + shift, end: splice.end + shift };
    },
  };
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
