import fc from "fast-check";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { matching } from "../../src/checks/guard/patterns.ts";
import { globMatcher } from "../../src/system/glob.ts";
import { linearMatcher } from "../../src/system/linear-regexp.ts";

const NAME = "a".repeat(200);

// With backtracking, none of these would ever end.
test.each([
  ["stars", "*a".repeat(12), NAME],
  ["globstars", "**/a/".repeat(12), "a/".repeat(100)],
  ["braces", "{a,a}".repeat(50), "a".repeat(50)],
  ["braces with stars", "{*a,*a}".repeat(12), NAME],
  ["optional groups", "?(a)".repeat(100), "a".repeat(50)],
  ["negated groups", "!(b)a".repeat(12), NAME],
  ["repeated groups", "((a+)+)+", NAME],
])("a glob of many %s gives its answer", (_, glob, start) => {
  const matches = matching([`${glob}b`]);
  expect([matches(`${start}b`), matches(`${start}b/inside`), matches(`${start}c`)]).toEqual([true, true, false]);
});

test("a glob past a limit is refused", () => {
  expect(globMatcher(["a".repeat(4096)])("a".repeat(4096))).toBe(true);
  expect(() => globMatcher(["a".repeat(4097)])).toThrow("longer than 4,096 characters");
  expect(() => globMatcher([`${"(".repeat(201)}a+${")+".repeat(201)}`])("a")).toThrow("may nest its groups");
});

test("without backtracking, a glob means what picomatch says", () => {
  const pieces =
    "a b A . / * ** **/ /** ? [ab] [^a] [[:alpha:]] {a,b} {,a*} {a..c} !(a) !(*.b) @(a|b) +(a|b.) *(ab) ?(a) (a) ! \\* + | { ( )";
  const joined = (parts: string[], maxLength: number) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength }).map((list) => list.join(""));
  const paths = fc.array(joined([..."aabb./*A"], 6), { minLength: 20, maxLength: 20 });
  const options = fc.record({ dot: fc.boolean(), nocase: fc.boolean() });
  const property = fc.property(joined(pieces.split(" "), 5), paths, options, (glob, paths, options) => {
    const isMatch = picomatch(glob, options);
    const pattern = picomatch.makeRe(glob, options);
    expect(paths.map(linearMatcher(pattern))).toEqual(paths.map((path) => pattern.test(path)));
    expect(paths.map(globMatcher([glob], options))).toEqual(paths.map((path) => isMatch(path)));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
