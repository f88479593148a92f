import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse as shellWords } from "shell-quote";
import { expect, test } from "vitest";
import { repositoryRoot } from "../support/sandbox.ts";
import { GUIDE, projectFor, RECIPES } from "./scenes.ts";

const read = (page) => readFileSync(join(repositoryRoot, "docs", page), "utf8");

/** What differs from one run to the next. */
const VARIABLE = [
  [/\d{8}-\d{6}-\w{5}/g, "RUN"],
  [/\b[0-9a-f]{7,8}\b/g, "HASH"],
];

/** The commands of a text's `console` blocks, each with the output that is shown for it. */
function sessionOf(text) {
  return [...text.matchAll(/```console\n(.*?)```/gs)]
    .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
    .map((entry) => entry.trimEnd().split("\n"))
    .map(([command, ...lines]) => ({ command, shown: lines.join("\n") }));
}

const steady = (text) => VARIABLE.reduce((sofar, [pattern, name]) => sofar.replace(pattern, name), text);

/** A line that is only `…` stands for any lines, and `…` within a line for any text there. */
function isShownBy(shown, output) {
  const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const lines = shown
    .split("\n")
    .map((line) => (line === "…" ? "(.*\n)*" : `${escaped(line).replaceAll("…", ".*")}\n`));
  return new RegExp(`^${lines.join("")}$`).test(`${output}\n`);
}

async function play(text, scene) {
  const project = projectFor(scene);
  const session = sessionOf(text);
  expect(session).not.toEqual([]);
  for (const { command, shown } of session) {
    const [program, ...args] = shellWords(command);
    expect(program).toBe("pawl");
    const { stdout, stderr, exitCode } = await project.command(args);
    const output = steady([stdout, stderr].filter(Boolean).join("\n").replaceAll(project.root, "/home/me").trimEnd());
    if (!isShownBy(steady(shown), output)) expect.soft(output, command).toBe(steady(shown));
    expect.soft(exitCode, command).toBe(/^blocked: /m.test(shown) ? 1 : 0);
  }
  return project;
}

test("the guide's commands print what it shows, and leave the result in the reader's files", async () => {
  const project = await play(read("guide.md"), GUIDE);
  expect(project.read("src/date.mjs")).toContain("throw new RangeError");
});

test.each(
  read("recipes.md")
    .split(/^## /m)
    .slice(1)
    .map((text) => [text.split("\n")[0], text]),
)("the recipe prints what it shows: %s", async (title, text) => void (await play(text, RECIPES[title])));
