import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse as shellWords } from "shell-quote";
import { expect } from "vitest";
import { repositoryRoot } from "../support/sandbox.ts";

export const read = (page) => readFileSync(join(repositoryRoot, "docs", page), "utf8");

/** The text of each, by its heading. */
export const recipes = Object.fromEntries(
  read("recipes.md")
    .split(/^## /m)
    .slice(1)
    .map((text) => [text.split("\n")[0], text]),
);

/** It needs the real gh. */
export const ISSUES_RECIPE = "Turn issues into pull requests";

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

/** Runs the commands that `text` shows, and expects the output that it shows. */
export async function play(text, project) {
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
}
