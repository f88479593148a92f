// A program of its own: the command agent that plays the script in the folder that it is given.
import { execSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Script } from "./index.ts";

const HANG_MS = 600_000;

const folder = process.argv[2] ?? "";
const { PAWL_ROLE: role = "", PAWL_SCHEMA: schemaFile } = process.env;
const prompt = readFileSync(0, "utf8");
const schema: unknown = schemaFile && JSON.parse(readFileSync(schemaFile, "utf8"));
const log = join(folder, "calls.jsonl");

// Counted after the write, so that calls which start together each get a turn of their own.
const call = JSON.stringify({ role, prompt, schema, cwd: process.cwd(), pid: process.pid, time: Date.now() });
appendFileSync(log, `${call}\n`);
const earlier = readFileSync(log, "utf8")
  .split("\n")
  .filter((line) => line.startsWith(`{"role":${JSON.stringify(role)}`))
  .indexOf(call);
const script: Script = JSON.parse(readFileSync(join(folder, "script.json"), "utf8"));
const turns = [script[role] ?? script[role.replace(/:.*/, "")] ?? {}].flat();
const { write = {}, remove = [], shell, reply = "Done.", hang, exit = 0 } = turns[earlier] ?? turns.at(-1) ?? {};

for (const [path, content] of Object.entries(write)) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
for (const path of remove) rmSync(path, { recursive: true });
if (shell) execSync(shell, { stdio: ["ignore", 2, 2] });
if (reply !== null) console.log(typeof reply === "string" ? reply : JSON.stringify(reply));
if (hang) {
  writeFileSync(join(folder, `hanging-${process.pid}`), "");
  setTimeout(() => {}, HANG_MS);
}
process.exitCode = exit;
