const STRINGS = String.raw`"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?`;
const SLASH_COMMENTS = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)`;

/** Comments and string literals, by a file's ending. An unclosed one runs to the end, so each byte is read once. */
const SYNTAXES: [RegExp, RegExp][] = [
  [/\.py$/, new RegExp(`#.*|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${STRINGS}`, "g")],
  [
    /\.rs$/,
    new RegExp(String.raw`${SLASH_COMMENTS}|\br(#*)"[^]*?(?:"\1|$)|"(?:[^"\\]|\\[^])*"?|'(?:[^'\\\n]|\\.)'`, "g"),
  ],
  [
    /\.([cm]?[jt]sx?|go|java|kts?|gradle)$/,
    new RegExp(`${SLASH_COMMENTS}|\`(?:[^\`\\\\]|\\\\[^])*\`?|${STRINGS}`, "g"),
  ],
];

export function isSource(path: string): boolean {
  return SYNTAXES.some(([ending]) => ending.test(path));
}

/** The text with spaces in place of its comments. Every offset stays as it was. */
export function withoutComments(path: string, text: string): string {
  return replaceLiterals(path, text, (literal) => (isComment(literal) ? blank(literal) : literal));
}

/** The text with spaces in place of its comments and of what its strings hold. Every offset stays as it was. */
export function codeOnly(path: string, text: string): string {
  return replaceLiterals(path, text, (literal) =>
    isComment(literal) ? blank(literal) : `"${blank(literal.slice(1))}`,
  );
}

/** The offset just past the brace that closes the first one opened from `start` on, in text that is code only. */
export function endOfBlock(code: string, start: number): number {
  let depth = 0;
  for (let offset = start; offset < code.length; offset++) {
    const character = code[offset];
    if (character === "{") depth++;
    if ((character === "}" && --depth <= 0) || (character === ";" && depth === 0)) return offset + 1;
  }
  return code.length;
}

function replaceLiterals(path: string, text: string, replace: (literal: string) => string): string {
  const literals = SYNTAXES.find(([ending]) => ending.test(path))?.[1];
  return literals ? text.replace(literals, replace) : text;
}

function isComment(literal: string): boolean {
  return literal.startsWith("/") || literal.startsWith("#");
}

function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}
