// A scripted reflector. Like a real one, it knows only what its prompt tells it.
import { readFileSync } from "node:fs";

function ruleFor(line) {
  if (line.includes('"false-success"')) {
    return "Run `npm test` with no pipe and read its exit code before you say that the tests pass.";
  }
  if (!line.includes("ECONNREFUSED")) return undefined;
  return line.includes("FAILED")
    ? "Run `npm run db:start` before `npm run migrate`: the database is down at the start of a session."
    : "Make sure that the database is up before a migration.";
}

const corrections = readFileSync(0, "utf8")
  .split("\n")
  .filter((line) => line.startsWith('{"id"') && ruleFor(line))
  .map((line) => ({ pattern: JSON.parse(line).id, rule: ruleFor(line) }));
console.log(JSON.stringify({ corrections }));
