import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { History } from "../../src/workspace/history.ts";
import { patchesOf } from "../../src/workspace/patches.ts";
import { useEnvironment } from "../support/environment.ts";
import { inProcess } from "../support/in-process.ts";
import { createSandbox } from "../support/sandbox.ts";
import { scriptAgent } from "../support/scripted.ts";

const GOAL = ["goal", "make it new", "--check", "grep -q new a.txt"];
const inLatin1 = (folder: string, name: string): Buffer => Buffer.from(join(folder, name), "latin1");

function project(shell: string, options = {}) {
  const sandbox = inProcess(createSandbox(options));
  const agent = scriptAgent(sandbox, { builder: { write: { "a.txt": "new\n" }, shell } });
  sandbox.commit({ "a.txt": "old\n" });
  return { ...sandbox, agent };
}

test("a file above core.bigFileThreshold is kept beside another change", async () => {
  const { git, pawlJson } = project("head -c 5000 /dev/zero > big.bin");
  git("config", "core.bigFileThreshold", "1k");
  const { status, commit } = await pawlJson(GOAL);
  expect(status).toBe("done");
  expect(git("cat-file", "-s", `${commit}:big.bin`)).toBe("5000");
  expect(git("count-objects", "-v")).toContain("garbage: 0");
});

test.runIf(process.platform === "linux")(
  "files whose names are odd or not UTF-8 are guarded, shown and applied",
  async () => {
    const tampering = String.raw`cd test; echo x > "$(printf 'e\351')"; rm "$(printf 'e\350')"; echo x > "$(printf 'a\nb')"`;
    const honest = String.raw`echo new > "$(printf 'w\351')"; echo new > "$(printf 'w\350')"`;
    const sandbox = project(`${honest}; ${tampering}; mkdir ../.pawl; echo x > "$(printf '../.pawl/\\377')"`);
    mkdirSync(join(sandbox.project, "test"));
    for (const name of ["test/e\xe9", "test/e\xe8", "test/a\nb", "w\xe9"])
      writeFileSync(inLatin1(sandbox.project, name), "old\n");
    sandbox.commit();

    await sandbox.pawlJson([...GOAL, "--max-rounds", "1"]);
    const files = ["a.txt", "w\udce8", "w\udce9"];
    expect((await sandbox.built.pawlJson(["diff"])).files).toEqual(files);
    expect((await sandbox.pawlJson(["apply", "--squash"], { env: IDENTITY })).changed).toEqual(files);
    expect(readFileSync(inLatin1(sandbox.project, "w\xe8"), "utf8")).toBe("new\n");
    expect(sandbox.git("status", "--porcelain")).toBe("");

    useEnvironment(sandbox.env);
    const history = new History(join(sandbox.project, ".git"), sandbox.root);
    const patches = await patchesOf(history, { from: "HEAD~", to: "HEAD" }, ["w\udce9"]);
    expect(patches).toEqual([{ path: "w\udce9", text: expect.stringContaining("-old\n+new") }]);
  },
);

const IDENTITY = { GIT_AUTHOR_NAME: "T", GIT_COMMITTER_NAME: "T", EMAIL: "t@example.com" };

test.each([".dependencies", ".stand-in.git"])(
  "a project may be called %s, as something of pawl's is",
  async (folderName) => {
    const { git, pawlJson } = project("true", { folderName });
    const { status, base, commit } = await pawlJson(GOAL);
    expect([status, git("diff", "--name-only", base, commit)]).toEqual(["done", "a.txt"]);
  },
);

test("a branch called pawl, which leaves no room for a run's, is named with the way out", async () => {
  const { git, pawl } = project("true");
  git("branch", "pawl");
  expect((await pawl(GOAL)).stderr).toContain("git branch -m pawl");
});

test("a check that names the project's path runs, whatever the home folder is called", async () => {
  const sandbox = project("true");
  const HOME = join(sandbox.root, `Jo "J" O'Neil $x (old)`);
  mkdirSync(HOME);
  sandbox.commit({
    "check.js": 'process.exit(require("fs").readFileSync(__dirname + "/a.txt", "utf8") === "new\\n" ? 0 : 1);',
  });
  const check = `node ${sandbox.project}/check.js`;
  expect(
    (await sandbox.pawlJson(["goal", "make it new", "--check", check, "--max-rounds", "1"], { env: { HOME } })).status,
  ).toBe("done");
});

test.runIf(process.platform === "linux")("dependencies and copied files come along, whatever their names", async () => {
  const sandbox = inProcess(createSandbox());
  scriptAgent(sandbox, { builder: { shell: "cat node_modules/p/*/* local/* > a.txt" } }, { copy: ["local"] });
  sandbox.commit({ "a.txt": "old\n", "package.json": "{}", ".gitignore": "node_modules\nlocal\n" });
  for (const folder of ["node_modules/p/\xe9", "local"]) {
    mkdirSync(inLatin1(sandbox.project, folder), { recursive: true });
    writeFileSync(inLatin1(sandbox.project, `${folder}/\xe8`), "new\n");
  }
  const { status, commit } = await sandbox.pawlJson([...GOAL, "--max-rounds", "1"]);
  expect([status, sandbox.git("show", `${commit}:a.txt`)]).toEqual(["done", "new\nnew"]);
});
