import { type Document, isMap, isNode, isScalar, parseDocument, visit, type YAMLMap } from "yaml";
import { messageOf, PawlError } from "../system/errors.ts";
import type { Source, Splice } from "./requirement.ts";

export type Path = (string | number)[];

/** The value of a JSON or YAML text, and a way to change one field without printing the rest anew. */
export interface Data {
  value: unknown;
  /** Sets, or adds, `key` in the object at `path`. */
  set(path: Path, key: string, value: string | boolean): Splice;
}

/** Where an object stands in a JSON text. */
interface ObjectPlace {
  /** What separates its keys. */
  gap: string;
  /** Of its last value. */
  end: number;
  scalars: Map<string, { start: number; end: number }>;
}

const MAX_DEPTH = 32;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s{}[\],:"]+/g;

export function parseJsonData(source: Source): Data {
  const value = jsonValueOf(source);
  const places = objectPlaces(source);
  return {
    value,
    set(path, key, held) {
      const { gap = " ", end = 0, scalars } = places.get(JSON.stringify(path)) ?? {};
      const text = JSON.stringify(held);
      const old = scalars?.get(key);
      return old ? { ...old, text } : { start: end, end, text: `,${gap}${JSON.stringify(key)}: ${text}` };
    },
  };
}

export function parseYamlData(source: Source): Data {
  // A space in place of the BOM would indent the first line.
  const shift = source.text.startsWith("\ufeff") ? 1 : 0;
  const text = source.text.slice(shift).replace(/\r(?!\n)/g, "\n");
  const document = parseDocument(text, { prettyErrors: false, merge: true });
  const [error] = document.errors;
  if (error) throw errorAt(source, error.pos[0] + shift, error.message);
  // The id 1.10 is not the id 1.1.
  visit(document, {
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
      const splice = setInYaml(text, map, key, `${held}`, /\r\n?|\n/.exec(source.text)?.[0] ?? "\n");
      return { ...splice, start: splice.start + shift, end: splice.end + shift };
    },
  };
}

function jsonValueOf(source: Source): unknown {
  try {
    return JSON.parse(source.text.replace(/^\ufeff/, " "));
  } catch (error) {
    const [, problem = messageOf(error), offset] = /^(.*) in JSON at position (\d+)/s.exec(messageOf(error)) ?? [];
    throw errorAt(source, offset ? Number(offset) : undefined, `this is not valid JSON: ${problem}`);
  }
}

/** By the JSON of their paths. The text is known to be valid. */
function objectPlaces(source: Source): Map<string, ObjectPlace> {
  const places = new Map<string, ObjectPlace>();
  const path: Path = [];
  const open: (ObjectPlace | undefined)[] = [];
  let previous = { token: "", end: 0 };
  for (const { 0: token, index: start } of source.text.matchAll(JSON_TOKEN)) {
    const object = open.at(-1);
    const end = start + token.length;
    if (token === "{" || token === "[") {
      if (open.length === MAX_DEPTH)
        throw errorAt(source, start, `data may be nested ${MAX_DEPTH} deep, and no deeper.`);
      const place = token === "{" ? { gap: "", end, scalars: new Map() } : undefined;
      if (place) places.set(JSON.stringify(path), place);
      open.push(place);
      path.push(0);
    } else if (token === "}" || token === "]") {
      if (object) object.end = previous.end;
      open.pop();
      path.pop();
    } else if (!object) {
      if (token === ",") path.push(Number(path.pop()) + 1);
    } else if (previous.token === ":") {
      object.scalars.set(`${path.at(-1)}`, { start, end });
    } else if (token.startsWith('"')) {
      path.splice(-1, 1, String(JSON.parse(token)));
      object.gap = source.text.slice(previous.end, start);
    }
    previous = { token, end };
  }
  return places;
}

function yamlValueOf({ path }: Source, document: Document): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw new PawlError("usage", `${path}: ${messageOf(error)}`);
  }
}

function setInYaml(text: string, map: YAMLMap, key: string, value: string, lineEnd: string): Splice {
  const old = map.get(key, true);
  if (isNode(old) && old.range) {
    const [start, end] = old.range;
    if (start < end)
      return {
        start,
        end,
        text: isScalar(old) && old.type?.startsWith("QUOTE") ? text[start] + value + text[start] : value,
      };
    const afterColon = text.lastIndexOf(":", start) + 1;
    return { start: afterColon, end: afterColon, text: ` ${value}` };
  }
  const [start = 0, end = 0] = map.range ?? [];
  if (map.flow) return { start: start + 1, end: start + 1, text: `${key}: ${value}, ` };
  const line = `${" ".repeat(start - text.lastIndexOf("\n", start) - 1)}${key}: ${value}`;
  return { start: end, end, text: text[end - 1] === "\n" ? line + lineEnd : lineEnd + line };
}

function errorAt({ path, text }: Source, offset: number | undefined, message: string): PawlError {
  const line = offset === undefined ? "" : `:${text.slice(0, offset).split(/\r\n?|\n/).length}`;
  return new PawlError("usage", `${path}${line}: ${message}`);
}
