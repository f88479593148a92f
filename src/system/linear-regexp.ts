import { PawlError } from "./errors.ts";

/** A set of places in a text: bit `n` is the place before its `n`th character. */
type Places = bigint;

interface Search {
  text: string;
  everywhere: Places;
  /** What has been worked out for this text, by the source of a character's pattern or by a part. */
  known: Map<string | Part, Places>;
}

/** A part of a pattern. Given where it may end, it tells where it may then begin. */
type Part = (ends: Places, search: Search) => Places;

const MAX_DEPTH = 200;
const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:<[=!]|<\w+>|.))?|[*+?]\??|./gs;

/**
 * `pattern.test` without backtracking: it follows all ways through the pattern at once, from its end to its start, in
 * time that grows with pattern times text. It knows what picomatch writes. V8's linear engine and RE2 lack lookahead.
 */
export function linearMatcher({ source, flags }: RegExp): (text: string) => boolean {
  // The only counted repeat that picomatch writes.
  const tokens = source.replaceAll("\\.{1,2}", "\\.\\.?").match(TOKEN) ?? [];
  const whole = alternatives(tokens.reverse(), flags, 0);
  return (text) => {
    const everywhere = (2n << BigInt(text.length)) - 1n;
    return whole(everywhere, { text, everywhere, known: new Map() }) !== 0n;
  };
}

/** Takes tokens off the stack, up to and with the bracket that ends the group. */
function alternatives(tokens: string[], flags: string, depth: number): Part {
  if (depth > MAX_DEPTH)
    throw new PawlError("usage", `A glob may nest its groups ${MAX_DEPTH / 2} deep, and no deeper.`);
  let parts: Part[] = [];
  const branches = [parts];
  for (let token = tokens.pop(); token !== undefined && token !== ")"; token = tokens.pop()) {
    if (token === "|") {
      parts = [];
      branches.push(parts);
      continue;
    }
    const part = token.startsWith("(") ? group(token, alternatives(tokens, flags, depth + 1)) : single(token, flags);
    parts.push(/^[*+?]/.test(tokens.at(-1) ?? "") ? repeated(part, tokens.pop()?.[0]) : part);
  }
  return (ends, search) =>
    branches.reduce((all, branch) => all | branch.reduceRight((at, part) => at && part(at, search), ends), 0n);
}

function group(opening: string, body: Part): Part {
  if (/^\(\?<[=!]/.test(opening)) throw new PawlError("usage", `A glob may not look behind, as ${opening} does.`);
  if (opening !== "(?=" && opening !== "(?!") return body;
  return (ends, search) => {
    const starts = remembered(search, body, () => body(search.everywhere, search));
    return ends & (opening === "(?=" ? starts : ~starts);
  };
}

/** One character, or a test of one place, such as `$`. */
function single(source: string, flags: string): Part {
  const pattern = new RegExp(source, `${flags}y`);
  const width = /^(?:[$^]|\\[bB])$/.test(source) ? 0n : 1n;
  const startsIn = (text: string): Places => {
    let bits = "0b";
    for (let place = text.length; place >= 0; place--) {
      pattern.lastIndex = place;
      bits += pattern.test(text) ? "1" : "0";
    }
    return BigInt(bits);
  };
  return (ends, search) => (ends >> width) & remembered(search, source, () => startsIn(search.text));
}

function repeated(body: Part, sign: string | undefined): Part {
  if (sign === "?") return (ends, search) => ends | body(ends, search);
  const loop: Part = (ends, search) => {
    let starts = sign === "*" ? ends : 0n;
    // No place is tried twice, however often a loop around this one comes back: what it gave has been passed on.
    let tried = search.known.get(loop) ?? 0n;
    for (let fresh = ends & ~tried; fresh !== 0n; fresh = starts & ~tried) {
      tried |= fresh;
      starts |= body(fresh, search);
    }
    search.known.set(loop, tried);
    return starts;
  };
  return loop;
}

function remembered({ known }: Search, key: string | Part, workOut: () => Places): Places {
  const places = known.get(key) ?? workOut();
  known.set(key, places);
  return places;
}
