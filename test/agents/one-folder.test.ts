import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { AGENTS } from "../../src/agents/index.ts";
import { withSlashes } from "../../src/system/files.ts";
import { repositoryRoot } from "../support/sandbox.ts";

const source = join(repositoryRoot, "src");
const read = (path) => readFileSync(join(source, path), "utf8");
const LIST = "agents/index.ts";

/** What one agent takes from another is a fact about the one that takes it. */
const BORROWERS = { claude: ["opencode", "pi"], pi: ["openclaw"] };

/** Finds the name in `useCodex` and `CODEX_HOME`, but not in `api`. */
const wordsOf = (text) =>
  text
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .match(/[a-z]+/g) ?? [];

test("the list has each folder's agent, under the folder's name", () => {
  const folders = readdirSync(join(source, "agents"), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(AGENTS.map(({ type }) => type).sort()).toEqual(folders.map(({ name }) => name).sort());
});

test("no agent is named outside its folder and the list", () => {
  // `command` is an everyday word.
  const names = AGENTS.map(({ type }) => type).filter((name) => name !== "command");
  const files = readdirSync(source, { recursive: true }).map(withSlashes);
  const strays = files
    .filter((path) => /\.tsx?$/.test(path) && path !== LIST)
    .flatMap((path) => {
      const text = read(path);
      const words = new Set([...wordsOf(text), ...wordsOf(text.toLowerCase())]);
      const mayName = (name) => [name, ...(BORROWERS[name] ?? [])].some((owner) => path.startsWith(`agents/${owner}/`));
      return names.filter((name) => words.has(name) && !mayName(name)).map((name) => `${path} names ${name}`);
    });
  expect(strays).toEqual([]);
});

test("the list loads no package, driver, parser or log reader, since help waits for it", () => {
  const loaded = new Set([LIST]);
  const packages = [];
  for (const path of loaded) {
    for (const [, target] of read(path).matchAll(/^import (?!type )[^;]*?"([^"]+)";/gm)) {
      if (target.startsWith(".")) loaded.add(withSlashes(join(dirname(path), target)));
      else if (!target.startsWith("node:")) packages.push(`${path} imports ${target}`);
    }
  }
  expect(loaded).toContain("agents/claude/index.ts");
  expect(packages).toEqual([]);
  expect([...loaded].filter((path) => /\/(driver|stream|logs)\.ts$/.test(path))).toEqual([]);
});
