// Prints the table of docs/performance.md. `npm run bench -- goal` measures one part.
import { cpus } from "node:os";

const parts =
  process.argv.length > 2
    ? process.argv.slice(2)
    : ["goal", "sandbox", "review", "verify", "skill", "iterate", "logs", "ui", "temporal", "scale", "honesty"];

console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} cores of ${cpus()[0].model}\n`);
console.log("| What | Target | Measured |\n|---|---|---|");
for (const part of parts) {
  const { measure } = await import(`./${part}.mjs`);
  for (const { what, target, measured } of await measure()) console.log(`| ${what} | ${target} | ${measured} |`);
}
