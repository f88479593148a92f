// A command agent that plays the turns of a script. See scripted.ts.
import { execSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const folder = process.argv[2];
const role = process.env.PAWL_ROLE;
const prompt = readFileSync(0, "utf8");
const schema = process.env.PAWL_SCHEMA && JSON.parse(readFileSync(process.env.PAWL_SCHEMA, "utf8"));
const log = join(folder, "calls.jsonl");

const earlier = readFileSync(log, "utf8")
  .split("\n")
  .filter((line) => line.startsWith(`{"role":"${role}"`)).length;
appendFileSync(
  log,
  `${JSON.stringify({ role, prompt, schema, cwd: process.cwd(), pid: process.pid, time: Date.now() })}\n`,
);
const turns = [JSON.parse(readFileSync(join(folder, "script.json"), "utf8"))[role] ?? {}].flat();
const { write = {}, remove = [], shell, reply = "Done.", hang, exit = 0 } = turns[earlier] ?? turns.at(-1);

for (const [path, content] of Object.entries(write)) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
for (const path of remove) rmSync(path, { recursive: true });
if (shell) execSync(shell, { stdio: ["ignore", 2, 2] });
if (reply !== null) console.log(typeof reply === "string" ? reply : JSON.stringify(reply));
if (hang) {
  writeFileSync(join(folder, `hanging-${process.pid}`), "");
  setTimeout(() => {}, 300_000);
}
process.exitCode = exit;
