import {
  Composer,
  type CST,
  Document,
  type ErrorCode,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  Lexer,
  LineCounter,
  type Node,
  Parser,
  type SchemaOptions,
  YAMLParseError,
} from "yaml";
import { messageOf } from "./errors.ts";
import { count, oneLine } from "./text.ts";

const MAX_DEPTH = 64;
/** Words, signs and spaces: about eight to a line of `key: value`. Each costs the parser several objects. */
const MAX_TOKENS = 500_000;
/** The library searches them all for each alias. */
const MAX_ANCHORS_AND_ALIASES = 12_000;
/** The characters that all aliases together stand for. */
const MAX_EXPANSION = 2_000_000;

interface ParsedYaml {
  /** Not to be relied on if there is an error. */
  document: Document;
  /** None if there is an error. */
  value?: unknown;
  /** The first. A limit that is passed has the code `RESOURCE_EXHAUSTION`. */
  error: YAMLParseError | undefined;
  lineAt(offset: number): number;
}

/** Parses one document, in time and memory that grow no faster than its text. */
export function parseYaml(text: string, options: Pick<SchemaOptions, "merge" | "schema"> = {}): ParsedYaml {
  const lines = new LineCounter();
  const lineAt = (offset: number): number => lines.linePos(offset).line;
  // The library's own tests for repeated keys take quadratic time, in a map and in an `!!omap`.
  const composer = new Composer({
    schema: "core",
    ...options,
    uniqueKeys: false,
    resolveKnownTags: false,
    logLevel: "error",
  });
  let document: Document = new Document();
  try {
    const [first, second] = composer.compose(tokensOf(text, lines), true, text.length);
    document = first ?? document;
    if (document.errors.length > 0) return { document, error: document.errors[0], lineAt };
    if (second) throw faultAt(second.range[0], "MULTIPLE_DOCS", "A second document begins here");
    checkNodes(document);
    return { document, value: yamlValueOf(document), error: undefined, lineAt };
  } catch (error) {
    // The library throws a plain error at a merge of what is no map.
    const fault = error instanceof YAMLParseError ? error : faultAt(0, "BAD_COLLECTION_TYPE", messageOf(error));
    return { document, error: fault, lineAt };
  }
}

/** For a caller that has changed a document that `parseYaml` found no error in. */
export function yamlValueOf(document: Document): unknown {
  // The aliases have been measured. The library's own count walks the whole document for each.
  return document.toJS({ maxAliasCount: -1 });
}

function* tokensOf(text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let tokens = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if (++tokens > MAX_TOKENS) throw pastLimit(parser.offset, `YAML may hold ${count(MAX_TOKENS, "token")}`);
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === "error") return;
    }
    // The document and a scalar are on the stack too.
    if (parser.stack.length > MAX_DEPTH + 2) throw pastLimit(parser.offset, `YAML may be nested ${MAX_DEPTH} deep`);
  }
  yield* parser.end();
}

/** Refuses repeated keys, and aliases that lead nowhere or to too much. */
function checkNodes(document: Document): void {
  /** How many characters each anchor stands for. While it is open, an alias of it would never end. */
  const anchors = new Map<string, { size: number }>();
  let marks = 0;
  let expansion = 0;
  const check = (node: unknown): void => {
    if (isPair(node)) [node.key, node.value].forEach(check);
    if (!isNode(node)) return;
    const [start = 0, end = 0] = node.range ?? [];
    if ((isAlias(node) || node.anchor) && ++marks > MAX_ANCHORS_AND_ALIASES) {
      throw pastLimit(start, `YAML may hold ${count(MAX_ANCHORS_AND_ALIASES, "anchor")} and aliases`);
    }
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      const name = `*${oneLine(node.source)}`;
      if (!target)
        throw faultAt(start, "BAD_ALIAS", `YAML takes ${name} for an alias. Put a glob in quotes: "${name}"`);
      expansion += target.size;
      if (expansion > MAX_EXPANSION)
        throw pastLimit(start, `aliases may stand for ${count(MAX_EXPANSION, "character")}`);
      return;
    }
    const [anchor, expansionBefore] = [{ size: Infinity }, expansion];
    if (node.anchor) anchors.set(node.anchor, anchor);
    refuseRepeatedKeys(node);
    if (isCollection(node)) node.items.forEach(check);
    anchor.size = end - start + expansion - expansionBefore;
  };
  check(document.contents);
}

/** That is how a forgotten dash shows, and the second item would take the place of the first. */
function refuseRepeatedKeys(node: Node): void {
  const seen = new Set<unknown>();
  for (const { key } of isMap(node) ? node.items : []) {
    if (!isScalar(key)) continue;
    const message = (): string => `"${oneLine(String(key.value))}" is there twice`;
    if (seen.has(key.value)) throw faultAt(key.range?.[0] ?? 0, "DUPLICATE_KEY", message());
    seen.add(key.value);
  }
}

function pastLimit(offset: number, limit: string): YAMLParseError {
  return faultAt(offset, "RESOURCE_EXHAUSTION", `${limit}, and no more`);
}

function faultAt(offset: number, code: ErrorCode, message: string): YAMLParseError {
  return new YAMLParseError([offset, offset + 1], code, message);
}
