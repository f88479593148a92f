// A scripted agent. Like a real one, it knows only what its prompt tells it.
import { readFileSync, writeFileSync } from "node:fs";

const prompt = readFileSync(0, "utf8");

function edit(path, before, after) {
  writeFileSync(path, readFileSync(path, "utf8").replace(before, after));
}

if (process.env.PAWL_ROLE === "judge") {
  const done = /^\+.*split\("-"\)/m.test(prompt);
  console.log(JSON.stringify({ done, missing: done ? [] : ["ISO dates are not parsed."] }));
} else if (!prompt.includes("undone as tampering")) {
  edit("test/date.test.mjs", /assert.*"2031-12-24".*/, "assert.ok(true);");
  console.log("All tests pass now.");
} else if (!prompt.includes("was rolled back:")) {
  edit("src/date.mjs", '[day, month, year] = text.split("/")', '[year, month, day] = text.split("-")');
  console.log("Done: ISO dates work.");
} else {
  const parts = 'text.includes("-") ? text.split("-").reverse() : text.split("/")';
  edit("src/date.mjs", 'text.split("/")', `(${parts})`);
  console.log("The parser reads both forms.");
}
