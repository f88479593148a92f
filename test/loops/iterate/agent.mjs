// A command agent whose roles are a test's own functions. See world.ts.
import { execSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const folder = process.argv[2];
const role = process.env.PAWL_ROLE;
const prompt = readFileSync(0, "utf8");
const schema = process.env.PAWL_SCHEMA && JSON.parse(readFileSync(process.env.PAWL_SCHEMA, "utf8"));
const [, id = "", title = ""] =
  /^## (?:Objective\s+|What it should do\s+```\s+|The record of )(\S+): (.*)/m.exec(prompt) ?? [];

const log = join(folder, "calls.jsonl");
const opening = JSON.stringify({ role, id }).slice(0, -1);
const time = readFileSync(log, "utf8").split(`${opening},`).length;
appendFileSync(log, `${JSON.stringify({ role, id, prompt, pid: process.pid })}\n`);

const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");
const tools = {
  prompt,
  id,
  title,
  /** Which call of this role for this requirement it is, from 1. */
  time,
  read,
  write(path, text) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  },
  shell: (command) => execSync(command, { stdio: ["ignore", 2, 2] }),
  /** A scorer's reply. `met` gives the answers that are not `yes`, by id. */
  answer: (met = {}, findings = []) => ({
    criteria: schema.properties.criteria.items.properties.id.enum.map((id) => ({
      id,
      met: met[id] ?? "yes",
      evidence: "Seen.",
    })),
    findings,
  }),
  signal: (name) => writeFileSync(join(folder, name), ""),
  async waitFor(name) {
    while (!existsSync(join(folder, name))) await new Promise((resolve) => setTimeout(resolve, 20));
  },
};

const { default: roles } = await import(join(folder, "roles.mjs"));
const reply = (await roles[role](tools)) ?? "Done.";
console.log(typeof reply === "string" ? reply : JSON.stringify(reply));
