import { readdirSync, readlinkSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { createSandbox } from "../support/sandbox.ts";
import { scriptAgent } from "../support/scripted.ts";

const WORK = `echo new > a.txt; rm -r gone.sh link folder; mkdir -p gone.sh new/deep; echo x > gone.sh/f; echo x > folder
echo x > new/deep/f; echo x > link; echo new > z.dat`;

const REFUSING = { ".git/hooks/reference-transaction": "#!/bin/sh\nexit 1\n" };
const FAILING_FILTER = { ".git/info/attributes": "*.dat filter=broken\n" };

const OBSTACLES: [flags: string[], files: Record<string, string>][] = [
  [["--squash"], { ".git/refs/heads/main.lock": "" }],
  [["--squash"], { ".git/HEAD.lock": "" }],
  [["--squash"], { ".git/index.lock": "" }],
  [["--squash"], REFUSING],
  [["--squash"], FAILING_FILTER],
  [[], FAILING_FILTER],
  [["--branch", "topic"], { ".git/refs/heads/topic.lock": "" }],
  [["--branch", "topic"], REFUSING],
];

test("an apply that fails at any point changes no file, no index and no ref", async () => {
  const sandbox = inProcess(createSandbox());
  const { project, git } = sandbox;
  scriptAgent(sandbox, { builder: { shell: WORK } });
  symlinkSync("a.txt", join(project, "link"));
  sandbox.commit({ "a.txt": "old\n", "gone.sh": "#!/bin/sh\n", "folder/f": "f\n", "z.dat": "old\n" });
  const settings = {
    "user.name": "T",
    "user.email": "t@example.com",
    "filter.broken.required": "true",
    "filter.broken.clean": "cat",
    "filter.broken.smudge": "false",
  };
  for (const setting of Object.entries(settings)) git("config", ...setting);
  expect((await sandbox.pawlJson(["goal", "work", "--check", "grep -q new a.txt"])).status).toBe("done");
  sandbox.write({ "staged.txt": "mine\n" });
  git("add", "staged.txt");

  const describe = (path: string): unknown => {
    const stats = statSync(join(project, path));
    return [
      path,
      stats.mode,
      path === "link" ? readlinkSync(join(project, path)) : stats.isFile() && sandbox.read(path),
    ];
  };
  const world = () => ({
    files: readdirSync(project, { recursive: true })
      .filter((path) => !/^\.(git|pawl)/.test(path))
      .sort()
      .map(describe),
    locks: readdirSync(join(project, ".git")).filter((name) => name.endsWith(".lock")),
    index: git("ls-files", "--stage"),
    refs: git("for-each-ref") + git("reflog"),
  });

  for (const [flags, files] of OBSTACLES) {
    sandbox.write(files);
    const before = world();
    const { exitCode } = await sandbox.command(["apply", ...flags]);
    expect({ exitCode, ...world() }, `${flags} ${Object.keys(files)}`).toEqual({ exitCode: 3, ...before });
    for (const path of Object.keys(files)) rmSync(join(project, path));
  }
  expect((await sandbox.command(["apply", "--squash"])).exitCode).toBe(0);
  expect(git("status", "--porcelain")).toBe("A  staged.txt");
  expect(sandbox.read("gone.sh/f")).toBe("x\n");
});
