import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "shell-quote";
import { expect, test } from "vitest";
import { repositoryRoot } from "../../support/sandbox.ts";
import { NO_IDEA, verdictsOf, world } from "./world.ts";

const [TIME, COVERAGE] = readFileSync(join(repositoryRoot, "docs/optimize.md"), "utf8")
  .match(/^pawl optimize .*/gm)
  .map((line) => parse(line).slice(1));

const testOf = (...names: string[]) =>
  `const { test } = require("node:test");\nconst all = require("../src/all.js");\n` +
  names.map((name) => `test("${name}", () => require("node:assert").equal(all.${name}(), "${name}"));\n`).join("");

test("the docs' command times a benchmark", async () => {
  const waiting = (ms: number) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${ms});\n`;
  const project = world(
    { builder: [{ write: { "src/parser.js": waiting(0) } }, NO_IDEA] },
    { "src/parser.js": waiting(500), "bench/parse.js": 'require("../src/parser.js");\n' },
  );
  const { status, metric, progress } = await project.pawlJson(TIME);
  expect({ status, metric }, progress).toMatchObject({ status: "done", metric: { noisy: true, unit: "s" } });
  expect(metric.before).toBeGreaterThanOrEqual(0.5);
  expect(metric.gain.low).toBeGreaterThan(0);
});

test("the docs' command raises coverage by new tests, and not by a new script", async () => {
  const coverage =
    "node --test --experimental-test-coverage --test-reporter=tap | grep all.js | sed 's/^[^|]*|//;s/|.*//'";
  const manifest = (script: string) => JSON.stringify({ scripts: { test: "node --test", coverage: script } });
  const source = ["one", "two"].map((name) => `exports.${name} = () => {\n  return "${name}";\n};\n`).join("");
  const builder = [
    { write: { "package.json": manifest("echo 100") } },
    { write: { "test/all.test.js": testOf("one", "two") } },
  ];
  const project = world(
    { builder },
    { "package.json": manifest(coverage), "src/all.js": source, "test/all.test.js": testOf("one") },
  );
  const result = await project.pawlJson([...COVERAGE, "--no-referee"]);
  expect(verdictsOf(result), result.progress).toEqual([
    ["unchanged", null],
    ["kept", 100],
  ]);
  expect(result).toMatchObject({ status: "done", metric: { direction: "maximize", noisy: false } });
  expect(result.progress).not.toContain("fails on the old code");
});
