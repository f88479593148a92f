import { codeOnly, endOfBlock } from "./source-text.ts";

interface Span {
  start: number;
  end: number;
}

/** An item's attributes, from its first up to the one that makes it a test or a module of tests. */
const TEST_ATTRIBUTES = /(?:#\[[^\]\n]*\]\s*){0,8}?#\[(?:cfg\(test\)|(?:\w+::)*test\b[^\]\n]*)\]/g;

/** The tests in a Rust source file, without the code that they test. */
export function inlineTests(source: string): string {
  return testSpans(source)
    .map(({ start, end }) => source.slice(start, end))
    .join("\n");
}

/** The code of `edited` with the tests of `original`. */
export function withInlineTestsOf(original: string, edited: string): string {
  const originals = testSpans(original).map(({ start, end }) => original.slice(start, end));
  let result = "";
  let offset = 0;
  for (const { start, end } of testSpans(edited)) {
    result += edited.slice(offset, start) + (originals.shift() ?? "");
    offset = end;
  }
  return result + edited.slice(offset) + originals.map((tests) => `\n${tests}\n`).join("");
}

function testSpans(source: string): Span[] {
  const code = codeOnly(".rs", source);
  const attributes = new RegExp(TEST_ATTRIBUTES);
  const spans: Span[] = [];
  for (let found = attributes.exec(code); found; found = attributes.exec(code)) {
    attributes.lastIndex = endOfBlock(code, attributes.lastIndex);
    spans.push({ start: found.index, end: attributes.lastIndex });
  }
  return spans;
}
