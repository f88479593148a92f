// An agent that gives a rule to each entry of its prompt that holds the rule's key. See world.ts.
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export function actorIn(folder) {
  return ({ role, prompt, schema }) => {
    const entries = prompt
      .split("\n")
      .filter((line) => line.startsWith('{"id"'))
      .map((line) => JSON.parse(line));
    const call = { role, prompt, schema, entries, files: readdirSync(".") };
    appendFileSync(join(folder, "calls.jsonl"), `${JSON.stringify(call)}\n`);

    const rules = JSON.parse(readFileSync(join(folder, "rules.json"), "utf8"));
    if (rules === null) throw new Error("The reflector is down.");
    const corrections = entries.flatMap((entry) => {
      const key = Object.keys(rules).find((text) => JSON.stringify(entry).includes(text));
      return key === undefined ? [] : { pattern: entry.id, rule: rules[key] };
    });
    return { corrections };
  };
}
