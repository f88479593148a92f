import { messageOf, PawlError } from "../../../system/errors.ts";
import { oneLine, parseJson } from "../../../system/text.ts";
import { type Data, errorAt, MAX_DEPTH, TOO_DEEP } from "./data.ts";
import type { TaskSource } from "./requirement.ts";

/** Where a value stands in the text. */
interface JsonSpan {
  start: number;
  end: number;
  /** Of an object by key, of an array by index. */
  members?: Map<string | number, JsonSpan>;
  /** The space before an object's keys. */
  gap?: string;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s{}[\],:"]+/g;

export function parseJsonData(source: TaskSource): Data {
  const value = jsonValueOf(source);
  const root = spansIn(source);
  return {
    value,
    set(path, key, held) {
      const object = path.reduce<JsonSpan | undefined>((span, name) => span?.members?.get(name), root);
      const old = object?.members?.get(key);
      const text = JSON.stringify(held);
      if (old) return { start: old.start, end: old.end, text };
      const end = source.text.slice(0, (object?.end ?? 1) - 1).trimEnd().length;
      return { start: end, end, text: `,${object?.gap}${JSON.stringify(key)}: ${text}` };
    },
  };
}

function jsonValueOf(source: TaskSource): unknown {
  try {
    return JSON.parse(source.text.replace(/^\ufeff/, " "));
  } catch (error) {
    const [, problem, offset] = /^(.*) in JSON at position (\d+)/s.exec(messageOf(error)) ?? [];
    if (offset) throw errorAt(source, Number(offset), `this is not valid JSON: ${problem}.`);
    // Of a stray word, such as a comment, the parser does not say where it is.
    for (const { 0: token, index } of source.text.matchAll(TOKEN)) {
      if (/^[^{}[\],:]/.test(token) && parseJson(token) === undefined) {
        throw errorAt(source, index, `this is not valid JSON: ${oneLine(token, 40)} has no place here.`);
      }
    }
    throw new PawlError("usage", `${source.path} is not valid JSON: ${oneLine(messageOf(error))}`);
  }
}

/** `JSON.parse` keeps no positions. It has found the text valid, so following the brackets is enough. */
function spansIn(source: TaskSource): JsonSpan | undefined {
  const { text } = source;
  const document: JsonSpan = { start: 0, end: text.length, members: new Map() };
  const open: JsonSpan[] = [];
  let key: string | undefined;
  let previousEnd = 0;
  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    const outer = open.at(-1) ?? document;
    const end = start + token.length;
    if (token === "}" || token === "]") {
      outer.end = end;
      open.pop();
    } else if (token.startsWith('"') && key === undefined && outer !== document && text[outer.start] === "{") {
      key = String(JSON.parse(token));
      outer.gap = text.slice(previousEnd, start);
    } else if (token !== "," && token !== ":") {
      const span: JsonSpan = { start, end, members: token === "{" || token === "[" ? new Map() : undefined };
      outer.members?.set(key ?? outer.members.size, span);
      key = undefined;
      if (span.members && open.push(span) > MAX_DEPTH) throw errorAt(source, start, TOO_DEEP);
    }
    previousEnd = end;
  }
  return document.members?.get(0);
}
