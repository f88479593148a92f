// Prints the table of docs/performance.md. `npm run bench -- goal` measures one part.
import { cpus } from "node:os";

const PARTS = [
  "goal",
  "builders",
  "sandbox",
  "dependencies",
  "review",
  "verify",
  "skill",
  "iterate",
  "optimize",
  "logs",
  "ui",
  "temporal",
  "scale",
  "honesty",
  "tokens",
];
/** They need the caller's clones or agent, so they take arguments and run only when named. */
const COMMANDS = ["history", "roles"];

const args = process.argv.slice(2);
if (COMMANDS.includes(args[0])) await runCommand(args[0], args.slice(1));
else await printTable(args.length > 0 ? args : PARTS);

async function runCommand(name, args) {
  const { main } = await import(`./${name}.mjs`);
  try {
    await main(args);
  } catch (error) {
    console.error(error.message);
    process.exitCode = 2;
  }
}

async function printTable(parts) {
  console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} cores of ${cpus()[0].model}\n`);
  console.log("| What | Target | Measured |\n|---|---|---|");
  for (const part of parts) {
    const { measure } = await import(`./${part}.mjs`);
    for (const { what, target, measured } of await measure()) console.log(`| ${what} | ${target} | ${measured} |`);
  }
}
