import { type Node, type ParseErrorCode, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { oneLine } from "../../../system/text.ts";
import { type Data, errorAt, MAX_DEPTH, TOO_DEEP } from "./data.ts";
import type { Splice, TaskSource } from "./requirement.ts";

export function parseJsonData(source: TaskSource): Data {
  // A space in place of the BOM keeps every offset.
  const text = source.text.replace(/^\ufeff/, " ");
  refuseInvalid({ ...source, text });
  let root: Node | undefined;
  return {
    value: JSON.parse(text),
    set(path, key, held) {
      root ??= parseTree(text);
      return setIn(text, path.reduce(memberOf, root), key, JSON.stringify(held));
    },
  };
}

/** `JSON.parse` does not always say where a fault is, and would take any depth. */
function refuseInvalid(source: TaskSource): void {
  let depth = 0;
  const enter = (offset: number): void => {
    if (++depth > MAX_DEPTH) throw errorAt(source, offset, TOO_DEEP);
  };
  const leave = (): void => {
    depth--;
  };
  const onError = (code: ParseErrorCode, offset: number, length: number): never => {
    throw errorAt(source, offset, `this is not valid JSON: ${faultOf(code, source.text.substr(offset, length))}.`);
  };
  const visitor = { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onError };
  visit(source.text, visitor, { disallowComments: true });
}

function faultOf(code: ParseErrorCode, token: string): string {
  const name = printParseErrorCode(code);
  if (name === "InvalidCommentToken") return `${token.slice(0, 2)} has no place here`;
  if (name === "InvalidSymbol") return `${oneLine(token, 40) || "a special space"} has no place here`;
  return name.replace(/\B[A-Z]/g, " $&").toLowerCase();
}

/** Of a repeated key the last counts, as in `JSON.parse`. The library's `findNodeAtLocation` takes the first. */
function memberOf(node: Node | undefined, name: string | number): Node | undefined {
  if (typeof name === "number") return node?.children?.[name];
  return node?.children?.findLast(({ children }) => children?.[0]?.value === name)?.children?.[1];
}

/** The library's `modify` would format the lines around a new key. */
function setIn(text: string, object: Node | undefined, key: string, value: string): Splice {
  const old = memberOf(object, key);
  if (old) return { start: old.offset, end: old.offset + old.length, text: value };
  const { offset = 0, length = 0 } = object?.children?.at(-1) ?? {};
  const gap = text.slice(text.slice(0, offset).trimEnd().length, offset);
  return { start: offset + length, end: offset + length, text: `,${gap}${JSON.stringify(key)}: ${value}` };
}
