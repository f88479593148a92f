import { join } from "node:path";
import { expect, test } from "vitest";
import { aimAt } from "../../src/checks/aim.ts";
import { posixWord } from "../../src/system/shell.ts";
import { createSandbox } from "../support/sandbox.ts";

const ODD = `a b'c"d $HOME \`e\` \\f;(g)&*é$&`;

test.each([
  "cat ROOT/f",
  'cat "ROOT/f"',
  "cat 'ROOT/f'",
  'cat "ROOT"/f',
  "cat <ROOT/f",
  "cd ROOT && cat f",
  'cat "ROOT/with space"',
  "cat ROOT/with\\ space",
  `F=ROOT/f; cat "$F"`,
  `: "it's" '"' \\"; cat ROOT/f`,
  'echo "$(cat ROOT/f)"',
  `echo "$(cat "ROOT/f")"`,
  'sh -c "cat ROOT/f"',
  `sh -c 'cat "ROOT/f"'`,
  `bash -e -c "cat \\"ROOT/f\\""`,
])("%s reads the worktree's file, whatever its path holds", (command) => {
  const { root, project, write, run } = createSandbox();
  write({ f: "worktree", "with space": "worktree" }, join(root, ODD));
  expect(run("sh", ["-c", aimAt(join(root, ODD), project, command.replace("ROOT", project))])).toBe("worktree");
});

test.each([
  posixWord,
  (path: string) => `"${path.replace("$", "\\$&")}"`,
  (path: string) => path.replace(/[ '$]/g, "\\$&"),
])("the project's own path is known in spelling %#", (quote) => {
  const { root, project, write, run } = createSandbox({ folderName: "it's my $project" });
  write({ f: "worktree" }, join(root, ODD));
  expect(run("sh", ["-c", aimAt(join(root, ODD), project, `cat ${quote(`${project}/f`)}`)])).toBe("worktree");
});

test("a path that the worktree lacks, or that only starts alike, stays", () => {
  const { root, project } = createSandbox();
  const command = `${project}/.venv/bin/python ${project}-other`;
  expect(aimAt(root, project, command)).toBe(command);
});
