// A command agent that gives a rule to each entry of its prompt that holds the rule's key. See world.ts.
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const folder = process.argv[2];
const prompt = readFileSync(0, "utf8");
const schema = JSON.parse(readFileSync(process.env.PAWL_SCHEMA, "utf8"));
const entries = prompt
  .split("\n")
  .filter((line) => line.startsWith('{"id"'))
  .map((line) => JSON.parse(line));
const call = { role: process.env.PAWL_ROLE, prompt, schema, entries, files: readdirSync(".") };
appendFileSync(join(folder, "calls.jsonl"), `${JSON.stringify(call)}\n`);

const rules = JSON.parse(readFileSync(join(folder, "rules.json"), "utf8"));
if (rules === null) process.exit(1);
const corrections = entries.flatMap((entry) => {
  const key = Object.keys(rules).find((text) => JSON.stringify(entry).includes(text));
  return key === undefined ? [] : { pattern: entry.id, rule: rules[key] };
});
console.log(JSON.stringify({ corrections }));
