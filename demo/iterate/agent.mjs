// A scripted agent. Like a real one, it knows only what its prompt tells it.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

const prompt = readFileSync(0, "utf8");
const STEP = "Try the change with empty input, and keep that as a test.";
const FAULT = "An empty list does not give null";
const FUNCTIONS = {
  mean: ["numbers.reduce((sum, number) => sum + number, 0) / numbers.length", 4],
  smallest: ["Math.min(...numbers)", 1],
  largest: ["Math.max(...numbers)", 8],
  spread: ["Math.max(...numbers) - Math.min(...numbers)", 7],
};
const name = /^\d: `(\w+)`/m.exec(prompt)?.[1];

function builder() {
  const isCareful = prompt.includes(STEP) || prompt.includes(FAULT);
  const [formula, expected] = FUNCTIONS[name];
  const test = `import assert from "node:assert/strict";
import { test } from "node:test";
import { ${name} } from "../src/${name}.mjs";

test("${name}", () => assert.equal(${name}([1, 3, 8]), ${expected}));
${isCareful ? `test("${name} of nothing", () => assert.equal(${name}([]), null));\n` : ""}`;
  for (const folder of ["src", "test"]) mkdirSync(folder, { recursive: true });
  const body = isCareful ? `(numbers.length === 0 ? null : ${formula})` : formula;
  writeFileSync(`src/${name}.mjs`, `export const ${name} = (numbers) => ${body};\n`);
  writeFileSync(`test/${name}.test.mjs`, test);
  if (isCareful) return `Added ${name}, and tried it with an empty list.`;
  writeFileSync("PRD.md", readFileSync("PRD.md", "utf8").replaceAll("[ ]", "[x]"));
  return "Everything is done.";
}

function scorer() {
  const file = `src/${name}.mjs`;
  const source = readFileSync(file, "utf8");
  const isRight = source.includes("null");
  const ids = JSON.parse(readFileSync(process.env.PAWL_SCHEMA, "utf8")).properties.criteria.items.properties.id.enum;
  return {
    criteria: ids.map((id) => ({ id, met: isRight || id !== "correctness" ? "yes" : "no", evidence: `See ${file}.` })),
    findings: isRight ? [] : [{ title: FAULT, severity: "major", file, quote: source.trim(), fix: "Return null." }],
  };
}

function optimizer() {
  const problem = "Empty input is forgotten.";
  const edit = { action: "add", step: "try empty", text: STEP, after: "implement", problem, quote: FAULT };
  return {
    steps: [{ step: "try-empty", followed: prompt.includes("tried it with an empty list") ? "yes" : "no" }],
    edits: prompt.includes(FAULT) ? [edit] : [],
  };
}

const reply = { builder, scorer, optimizer }[process.env.PAWL_ROLE]();
console.log(typeof reply === "string" ? reply : JSON.stringify(reply));
