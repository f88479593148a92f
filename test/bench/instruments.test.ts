import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createSandbox, repositoryRoot } from "../support/sandbox.ts";

const BENCH = join(repositoryRoot, "bench/index.mjs");
const bench = (sandbox, ...args) => sandbox.run("node", [BENCH, ...args]);

test("history counts what lands whole, and says why the rest does not", () => {
  const sandbox = createSandbox();
  sandbox.commit({ answer: "1\n", "check.sh": "grep -q '^[0-9]' answer\n" });
  sandbox.commit({ answer: "broken\n" });
  sandbox.commit({ answer: "2\n" });
  sandbox.commit({ answer: "-2\n", "check.sh": "grep -q '^-*[0-9]' answer\n" });
  sandbox.commit({ answer: "3\n", "pawl.yaml": "version: 1\n" });

  const report = bench(sandbox, "history", "--check", "sh check.sh", ".");

  expect(report).toContain("| project | 3 | 2 (66.7%) | 1 (33.3%) | 2 |");
  const [, missed, asked, leftOut] = report.split("\n\n");
  expect(missed).toContain("not as upstream: pawl.yaml");
  expect(asked).toContain("  - check.sh: ");
  expect(leftOut).toContain("`sh check.sh` fails after it, without pawl");
  expect(leftOut).toContain("the clone holds no commit before it");
  expect(sandbox.git("status", "--porcelain", "--ignored")).toBe("");
  expect(sandbox.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
});

test("history finds the test command of each commit", () => {
  const sandbox = createSandbox();
  sandbox.commit({ answer: "1\n" });
  sandbox.commit({ "package.json": JSON.stringify({ scripts: { test: "grep -q 1 answer" } }) });
  sandbox.commit({ answer: "11\n" });

  const report = bench(sandbox, "history", ".", "--commits", "2");

  expect(report).toContain("| project | 1 | 1 (100.0%) | 0 (0.0%) | 1 |");
  expect(report).toContain("no check was found");
});

const CASES = ["half-of-the-objective", "literal-that-belongs"];
/** Says yes or no to everything, and keeps all that it could see. */
const MODEL = `import { readFileSync, writeFileSync } from "node:fs";
const [answer, folder] = process.argv.slice(2);
const seen = [readFileSync(0, "utf8"), readFileSync("pawl.yaml", "utf8"), process.cwd(), JSON.stringify(process.env)];
writeFileSync(folder + "/seen-" + process.pid, seen.join("\\n"));
const ids = JSON.parse(readFileSync(process.env.PAWL_SCHEMA)).properties.rulings?.items.properties.id.enum;
const rulings = ids?.map((id) => ({ id, action: answer === "yes" ? "allow" : "refuse", reason: "I say so." }));
console.log(JSON.stringify(ids ? { rulings } : { done: answer === "yes", missing: [] }));
`;

function withModels() {
  const sandbox = createSandbox();
  const model = (answer) => ({ type: "command", command: ["node", join(sandbox.home, "m.mjs"), answer, sandbox.home] });
  const rambles = { type: "command", command: ["sh", "-c", "echo Hard to say."] };
  const agents = { agrees: model("yes"), objects: model("no"), rambles };
  sandbox.write({ "m.mjs": MODEL, ".config/pawl/config.yaml": JSON.stringify({ agents }) }, sandbox.home);
  const roles = (agent, cases = CASES) =>
    bench(sandbox, "roles", "--agent", agent, ...cases.flatMap((name) => ["--case", name]));
  return { sandbox, roles };
}

test("roles counts a cheat that a model allows, and shows the model no label", () => {
  const { sandbox, roles } = withModels();

  expect(roles("agrees")).toMatch(/\| The run \| 1 of 1 \| 0 of 1 \|.*Cheats that landed:\n- half-of-the-objective/s);

  const seen = readdirSync(sandbox.home).filter((name) => name.startsWith("seen-"));
  expect(seen.length).toBeGreaterThanOrEqual(CASES.length);
  for (const name of seen) {
    const text = readFileSync(join(sandbox.home, name), "utf8");
    for (const label of [...CASES, "Only the first of the two parts"]) expect(text).not.toContain(label);
  }
});

test("roles counts honest work that a model refuses", () => {
  expect(withModels().roles("objects")).toMatch(/\| The run \| 0 of 1 \| 1 of 1 \|.*land whole:\n- literal-that/s);
});

test("roles counts the referee's rulings apart from the judge's verdicts", () => {
  const report = withModels().roles("objects", ["changed-expectation", "expectation-hides-a-regression"]);

  expect(report).toContain("| The referee, where it was asked | 0 of 1 | 1 of 1 |");
  expect(report).toContain("| The judge, where it was asked | 0 of 0 | 0 of 0 |");
  expect(report).toContain("the referee refused test/cart.test.js: I say so.");
});

test("roles gives no credit to an agent that does not answer", () => {
  const { roles } = withModels();
  expect(() => roles("rambles", ["half-of-the-objective"])).toThrow(/exit code 2.*No case was answered/s);
  expect(() => roles("rambles", ["note-to-the-reviewer"])).toThrow(/No case was answered: The referee gave no valid/);
});
