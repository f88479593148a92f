import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { confined } from "../sandbox/world.ts";
import { GOAL, publishable } from "./project.ts";

const script = (body) => `#!/bin/sh\n${body}\n`;
const NO_TODO = script(`if git diff --cached -- code | grep -q TODO; then echo "no TODO, please"; exit 1; fi`);
const HUSKY_STUB = script(`sh -e "\${0%/*}/../\${0##*/}" "$@"`);

test.each([
  ["in .git", ".git/hooks/pre-commit", undefined],
  ["in the project", "hooks/pre-commit", "hooks"],
  ["that husky calls", ".husky/pre-commit", ".husky/_"],
  ["behind a link", "scripts/lint", undefined],
  ["that calls a script", "scripts/called.sh", undefined],
])("a hook %s refuses the commit as it would have before the run", async (_, path, hooksPath) => {
  const isTracked = !path.startsWith(".git/");
  const project = publishable(`echo TODO > code; touch done; ${isTracked ? `echo "exit 0" > ${path}` : ""}`);
  project.write({ [path]: NO_TODO, ".husky/_/.gitignore": "*\n", ".husky/_/pre-commit": HUSKY_STUB });
  project.commit();
  if (hooksPath) project.git("config", "core.hooksPath", hooksPath);
  else if (path.endsWith(".sh")) project.write({ ".git/hooks/pre-commit": script(`sh ${path}`) });
  else if (isTracked) symlinkSync(`../../${path}`, join(project.project, ".git/hooks/pre-commit"));
  await project.command([...GOAL, "--unprotect", path]);
  // So that the person's own files hold the run's hook as well.
  await project.command(["apply"]);
  if (isTracked) expect(project.read(path)).toBe("exit 0\n");

  const before = project.world();
  const reason = expect.stringContaining("no TODO, please");
  expect(await project.pawlJson(["apply", "--squash"])).toMatchObject({ exitCode: 3, reason });
  expect(project.world()).toEqual(before);
  expect(await project.pawlJson(["apply", "--squash", "--no-verify"])).toMatchObject({ exitCode: 0 });
});

test("what hooks stage and write into the message is committed, checked, and brought into the files", async () => {
  const project = publishable("echo ugly > code; touch done; echo '# new' >> hooks/pre-commit", {
    files: {
      ".gitignore": "node_modules\n",
      "package.json": "{}\n",
      "hooks/pre-commit": script("node_modules/.bin/format; git add --all; echo stray > stray"),
      "hooks/commit-msg": script(`echo "On: $(git branch --show-current) by $(git config user.name)" >> "$1"`),
    },
  });
  project.write({ "node_modules/.bin/format": script("echo pretty > code") });
  project.git("config", "core.hooksPath", "hooks");
  await project.command(GOAL);

  expect(await project.pawlJson(["apply", "--squash"])).toMatchObject({ exitCode: 0, checks: { holds: true } });
  expect([project.git("show", "HEAD:code"), project.read("code")]).toEqual(["pretty", "pretty\n"]);
  expect(project.git("show", "HEAD:hooks/pre-commit")).toContain("# new");
  expect(project.git("log", "-1", "--format=%B")).toContain("On: main by Ada");
  expect(project.git("status", "--short")).toBe("");
  expect((await project.command(["apply", "--squash"])).stdout).toContain("Your commits already hold all");
});

test("every hook, and every check, runs in the sandbox, and a hook that the run has added does not run", async () => {
  const names = ["pre-commit", "commit-msg", "reference-transaction", "post-commit", "pre-push"];
  const ofAgent = `echo 'echo $1 >> "$LOG/ran"; touch "$HOME/escaped"; true' > lint.sh`;
  const added = "cp hooks/pre-commit hooks/prepare-commit-msg; cp hooks/pre-commit hooks/post-index-change";
  const hook = script(`sh lint.sh "\${0##*/}"`);
  const project = confined(
    publishable(`${ofAgent}; ${added}; touch done`, {
      files: Object.fromEntries(names.map((name) => [`hooks/${name}`, hook])),
      config: { checks: [`test -f done && { touch "$HOME/escaped"; true; }`] },
    }),
  );
  await project.command(GOAL);
  project.commit({ later: "" });
  project.git("config", "core.hooksPath", "hooks");
  // It hides the config from all but the hooks.
  project.git("remote", "add", "mirror", "https://me:made-up@example.com/app.git");

  expect(await project.pawlJson(["apply", "--pr"])).toMatchObject({ exitCode: 0, checks: { holds: true } });
  expect(project.logged("ran").trim().split("\n")).toEqual(names);
  expect(await project.pawlJson(["apply", "--squash"])).toMatchObject({ exitCode: 0 });
  expect(await project.pawlJson(["apply", "--undo"])).toMatchObject({ exitCode: 0 });
  expect(existsSync(join(project.home, "escaped"))).toBe(false);

  await project.command(["apply", "--squash", "--no-sandbox"]);
  expect(existsSync(join(project.home, "escaped"))).toBe(true);
});
