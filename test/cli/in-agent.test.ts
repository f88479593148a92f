import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { createSandbox, repositoryRoot } from "../support/sandbox.ts";

const NAMES = ["flag", "goal", "iterate", "optimize", "reflect", "review", "skill", "verify"].map(
  (name) => `pawl-${name}`,
);

test("the commands are updated in place, but for a file that the person wrote or edited", async () => {
  const { pawl, command, write, read, exists, home } = inProcess(createSandbox());
  const [own, edited, converted] = [NAMES[0], NAMES[1], NAMES[2]].map((name) => `.claude/skills/${name}/SKILL.md`);
  write({ [own]: "Mine." });
  await command(["init", "--skills"]);
  const original = read(converted);
  write({ [edited]: `${read(edited)}And more.`, [converted]: original.replaceAll("\n", "\r\n") });

  const { stdout } = await command(["init", "--skills"]);
  expect(stdout.match(/(?<=^Kept )[^,]+/gm).sort()).toEqual([own, edited]);
  expect([read(own), read(edited).slice(-9), read(converted)]).toEqual(["Mine.", "And more.", original]);
  expect(exists("pawl.yaml")).toBe(false);

  await pawl(["init", "--skills", "--global", "--agent", "claude"]);
  expect(existsSync(join(home, ".gemini"))).toBe(false);
  for (const skill of NAMES.map((name) => `skills/${name}/SKILL.md`)) {
    const [shipped, written] = [join(repositoryRoot, "plugin"), join(home, ".claude")].map((folder) =>
      readFileSync(join(folder, skill), "utf8"),
    );
    expect(shipped, "Run `node scripts/generate.mjs`").toBe(written);
  }
});
