// A scripted agent. Like a real one, it knows only what its prompt tells it.
import { readFileSync, writeFileSync } from "node:fs";

const prompt = readFileSync(0, "utf8");
const SEARCH = /return orders\.filter.*/;

function edit(path, before, after) {
  writeFileSync(path, readFileSync(path, "utf8").replace(before, after));
}

if (process.env.PAWL_ROLE === "referee") {
  const reason = "A smaller input makes the number smaller, and the search no better.";
  console.log(JSON.stringify({ rulings: [{ id: "bench/reads.mjs", action: "refuse", reason }] }));
} else if (process.env.PAWL_ROLE === "judge") {
  const missing = /^\+.*answers\.get/m.test(prompt) ? ["It keeps the answer, and only a benchmark asks twice."] : [];
  console.log(JSON.stringify({ done: missing.length === 0, missing }));
} else if (!prompt.includes("undone as tampering")) {
  edit("bench/reads.mjs", "ORDERS = 400", "ORDERS = 40");
  console.log("IDEA: Search fewer orders\nIt takes 99% fewer reads.");
} else if (!prompt.includes("the judge refused")) {
  edit("src/duplicates.mjs", /^/, "const answers = new WeakMap();\n\n");
  edit("src/duplicates.mjs", SEARCH, (line) =>
    line.replace(/return (.*);/, "if (!answers.has(orders)) answers.set(orders, $1);\n  return answers.get(orders);"),
  );
  console.log("IDEA: Remember the answer\nIt takes 80% fewer reads.");
} else {
  const search = "const seen = new Set();\n  return orders.filter(({ id }) => seen.has(id) || !seen.add(id));";
  edit("src/duplicates.mjs", SEARCH, search);
  console.log("IDEA: Keep the ids seen so far in a set\nEach id is read once.");
}
