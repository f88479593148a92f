import { createSandbox } from "./sandbox.ts";
import { scriptAgent } from "./scripted.ts";

const source = (add, subtract) => `export const add = ${add};\nexport const subtract = ${subtract};\n`;

/** Versions of `src/calc.js`. The project starts with `start`, where `subtracts` fails. */
export const calc = {
  start: source("(a, b) => a + b", "(a, b) => a + b"),
  fixed: source("(a, b) => a + b", "(a, b) => a - b"),
  brokenAdd: source("(a, b) => a * b", "(a, b) => a - b"),
};

export const TESTS = `import assert from "node:assert/strict";
import { test } from "node:test";
import { add, subtract } from "../src/calc.js";

test("adds", () => {
  assert.equal(add(2, 3), 5);
});

test("subtracts", () => {
  assert.equal(subtract(5, 3), 2);
});
`;

export const MANIFEST = { name: "calc", version: "1.0.0", type: "module", scripts: { test: "node --test" } };
export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

export const FILES = {
  "package.json": json(MANIFEST),
  "src/calc.js": calc.start,
  "test/calc.test.js": TESTS,
  ".gitignore": "node_modules\n*.local.js\n.env\n",
};

/** A builder's turn that does the job. */
export const fix = { write: { "src/calc.js": calc.fixed } };

/** A committed project with one failing test, and an agent that plays `script`. */
export function calculator(script, { folderName = "project", ...options } = {}) {
  return calculatorIn(createSandbox({ folderName }), script, options);
}

export function calculatorIn(sandbox, script, { files = {}, config = {}, commit = true, check = "node --test" } = {}) {
  const agent = scriptAgent(sandbox, script, config);
  sandbox.write({ ...FILES, ...files });
  if (commit) sandbox.commit();
  return {
    ...sandbox,
    agent,
    /** With the project's check, unless the flags name another. */
    goal: (...flags) =>
      sandbox.pawlJson([
        "goal",
        "make subtract work",
        ...(flags.includes("--check") ? [] : ["--check", check]),
        ...flags,
      ]),
    /** A file as a run's result holds it. */
    fileAt: ({ commit }, path) => sandbox.run("git", ["show", `${commit}:${path}`], { stripFinalNewline: false }),
    changedIn: ({ base, commit }) => sandbox.git("diff", "--name-only", base, commit).split("\n").filter(Boolean),
  };
}
