import picomatch from "picomatch";
import { PawlError } from "./errors.ts";
import { linearMatcher } from "./linear-regexp.ts";
import { count, oneLine } from "./text.ts";

const MAX_LENGTH = 4096;

/** Up to these, backtracking takes milliseconds at worst. As a rule it is many times faster than the other way. */
const MAX_BACKTRACKING_PATH = 256;
const MAX_BACKTRACKING_WAYS = 2 ** 21;

/** In about how many places each can end, within such a path. */
const WAYS: Record<string, number> = { "**/": 32, "*": 256, "+": 256, "!(": 256, "?(": 2, ")?": 2 };
const TOKEN = /\\.|\[[^\]*,|(){}]*\]|\*\*\/|[!?]\(|\)\?|./gs;
/** A repeated group, or quotes or brackets that may hide where a group ends. */
const UNCOUNTABLE = /[*+]\(|[)}]\+|"|\[[^\]]*[,|(){}]/;

type GlobOptions = Pick<picomatch.PicomatchOptions, "dot" | "flags" | "nocase" | "nonegate">;

/**
 * Tests whether a path, written with slashes, fits any of the globs. picomatch says what a glob means, but its regular
 * expression for `*a*a*a…` would backtrack for years.
 */
export function globMatcher(globs: readonly string[], options: GlobOptions = {}): (path: string) => boolean {
  const tests = globs.map((glob) => {
    if (glob.length > MAX_LENGTH) {
      const message = `The glob ${oneLine(glob, 40)} is longer than ${count(MAX_LENGTH, "character")}.`;
      throw new PawlError("usage", message, "Split it into several.");
    }
    const pattern = picomatch.makeRe(glob, options);
    const mayBacktrack = waysToMatch(glob) <= MAX_BACKTRACKING_WAYS;
    let linear: ((path: string) => boolean) | undefined;
    return (path: string): boolean => {
      if (path === glob) return true;
      if (mayBacktrack && path.length <= MAX_BACKTRACKING_PATH) return pattern.test(path);
      linear ??= linearMatcher(pattern);
      return linear(path);
    };
  });
  return (path) => path !== "" && tests.some((test) => test(path));
}

/** The choices along a glob multiply, and those of a group's alternatives add up. */
function waysToMatch(glob: string): number {
  if (UNCOUNTABLE.test(glob)) return Infinity;
  const outer: (typeof group)[] = [];
  let group = { separator: "|", earlier: 0, current: 1 };
  // A last `/**` takes whatever is left.
  for (const token of glob.replace(/\/\*\*$/, "").match(TOKEN) ?? []) {
    group.current *= WAYS[token] ?? 1;
    if (token === "|" || token === group.separator) {
      group.earlier += group.current;
      group.current = 1;
    } else if (/^[!?]?[({]$/.test(token)) {
      outer.push(group);
      group = { separator: token === "{" ? "," : "|", earlier: 0, current: 1 };
    } else if (/^[)}]/.test(token)) {
      const ways = group.earlier + group.current;
      const parent = outer.pop();
      if (!parent || token.startsWith("}") !== (group.separator === ",")) return Infinity;
      group = { ...parent, current: parent.current * ways * (WAYS[token] ?? 1) };
    }
  }
  return outer.length > 0 ? Infinity : group.earlier + group.current;
}
