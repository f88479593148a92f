// Lays out what an earlier pawl stored. The formulas here are that release's, so they must not come from src.
import { hash } from "node:crypto";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execaSync } from "execa";
import { inProcess } from "../support/in-process.ts";
import { createSandbox } from "../support/sandbox.ts";
import { callsIn, programsFor } from "./agent.mjs";

export const FIXTURES = fileURLToPath(new URL("fixtures", import.meta.url));

interface Manifest {
  /** Where it was recorded. */
  root: string;
  run: string;
  /** The inputs of steps that hold that path, as they were hashed. */
  inputs: string[];
}

type Replacement = [before: string, after: string];

/** A sandbox that holds a stored run, as if that release had made it there. Its worktrees are gone. */
export function storedRun(name: string, release = "0.1.0") {
  const sandbox = inProcess(createSandbox());
  execaSync("tar", ["-xzf", join(FIXTURES, release, `${name}.tar.gz`), "--no-same-owner", "-C", sandbox.root]);
  const manifest: Manifest = JSON.parse(readFileSync(join(sandbox.root, "fixture.json"), "utf8"));
  const replacements = replacementsFor(manifest, sandbox.root);
  for (const folder of [sandbox.home, sandbox.project]) move(folder, replacements);

  const log = join(sandbox.root, "agent");
  sandbox.write({ calls: "" }, log);
  const calls = (role?: string): { role: string; prompt: string }[] =>
    callsIn(log).filter((call) => role === undefined || call.role === role);
  const agent = {
    /** Gives roles their shell, over the usual ones of agent.mjs. `critic` stands for every critic. */
    script: (roles: Record<string, string>) => sandbox.write(programsFor(roles, log), sandbox.bin),
    /** Since the run was laid out, of one role or of all. */
    calls,
    prompts: (role = "builder") => calls(role).map(({ prompt }) => prompt),
  };
  agent.script({});
  return { sandbox, run: manifest.run, agent };
}

/** The path itself, and all that was derived from it. */
function replacementsFor({ root, inputs }: Manifest, newRoot: string): Replacement[] {
  const derivations = [
    (base: string) => base,
    // Claude Code's folder of logs
    (base: string) => base.replace(/[^a-zA-Z\d]/g, "-"),
    // The memory's pending writes
    (base: string) => sha256(`${base}/project`, 16),
    // pawl's repository for a plain folder
    (base: string) => sha256(`${base}/project`, 12),
    // The skill's store
    (base: string) => sha256(`${`${base}/project/notes`.length}:${base}/project/notes`, 10),
  ];
  const ofPaths = derivations.map((derive): Replacement => [derive(root), derive(newRoot)]);
  const ofInputs = inputs.map((input): Replacement => [sha256(input, 16), sha256(replaced(input, ofPaths), 16)]);
  return [...ofPaths, ...ofInputs];
}

function move(folder: string, replacements: Replacement[]): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, replaced(entry.name, replacements));
    renameSync(join(folder, entry.name), path);
    if (entry.isDirectory()) move(path, replacements);
    else rewrite(path, replacements);
  }
}

/** Git's objects and index hold no such path, and so are never written. */
function rewrite(path: string, replacements: Replacement[]): void {
  const before = readFileSync(path, "utf8");
  const after = replaced(before, replacements);
  if (after !== before) writeFileSync(path, path.endsWith("journal.jsonl") ? resealed(after) : after);
}

/** In version 1, a line ends in a sum over the sum of the line before and its own JSON. */
function resealed(journal: string): string {
  let sum = "";
  return journal.replace(/^(.*),"sum":"\w{16}"\}$/gm, (_, fields: string) => {
    sum = sha256(`${sum}${fields}}`, 16);
    return `${fields},"sum":"${sum}"}`;
  });
}

function replaced(text: string, replacements: Replacement[]): string {
  return replacements.reduce((result, [before, after]) => result.split(before).join(after), text);
}

function sha256(text: string, digits: number): string {
  return hash("sha256", text).slice(0, digits);
}
