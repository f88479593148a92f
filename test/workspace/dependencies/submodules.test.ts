import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changedBy, contentsOf, createProject, playRounds } from "./rounds.ts";

function commitIn(sandbox, folder, files, submodules = {}) {
  sandbox.write(files, folder);
  sandbox.git("-C", folder, "init");
  for (const [path, url] of Object.entries(submodules)) {
    sandbox.git("-C", folder, "-c", "protocol.file.allow=always", "submodule", "add", url, path);
  }
  sandbox.git("-C", folder, "-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive");
  sandbox.git("-C", folder, "add", "--all");
  sandbox.git("-C", folder, "commit", "--message", "First");
  return folder;
}

/** A submodule that holds another, neither of which can be fetched any more. */
function createNestedProject() {
  const sandbox = createProject();
  const remotes = join(sandbox.root, "remotes");
  const inner = commitIn(sandbox, join(remotes, "inner"), { "inner.txt": "inner\n" });
  const files = { "outer.txt": "outer\n", "gone.txt": "gone\n", ".gitignore": ".env\nout/\nnode_modules\n" };
  const outer = commitIn(sandbox, join(remotes, "outer"), files, { inner });
  commitIn(sandbox, sandbox.project, { "README.md": "" }, { "libs/é outer": outer });
  rmSync(remotes, { recursive: true });
  return sandbox;
}

test("submodules come as the person has them, and what is done inside one is discarded", async () => {
  const sandbox = createNestedProject();
  const outer = join(sandbox.project, "libs/é outer");
  sandbox.write(
    { "inner/inner.txt": "dirty\n", "new.txt": "new\n", ".env": "secret\n", "node_modules/a": "a\n" },
    outer,
  );
  rmSync(join(outer, "gone.txt"));
  const theirs = () => [contentsOf(join(sandbox.project, ".git/modules")), contentsOf(outer)];
  const before = theirs();

  const { result, agent, checks } = await playRounds(sandbox, {
    probe: "cd libs/*; cat .env *.txt inner/*.txt node_modules/a 2>&-; git log --format=%s; git status --short",
    rounds: [
      `cd libs/*; echo edit >outer.txt; echo edit >extra.txt; rm -rf inner
       git -c user.name=A -c user.email=a@example.com commit --all --message Second`,
      "rm -r libs",
      "",
    ],
  });

  const asTheyHaveIt = "new\nouter\ndirty\na\nFirst\n D gone.txt\n m inner\n?? new.txt";
  expect([...checks, ...agent.slice(1)]).toEqual(Array(7).fill(asTheyHaveIt));
  expect(changedBy(sandbox, result)).toEqual([]);
  expect(theirs()).toEqual(before);
});

test("an embedded repository comes too, and a submodule that is not checked out stays empty", async () => {
  const sandbox = createNestedProject();
  sandbox.git("submodule", "deinit", "--all", "--force");
  commitIn(sandbox, join(sandbox.project, "embedded"), { "file.txt": "embedded\n" });

  const { checks } = await playRounds(sandbox, { probe: "cat embedded/file.txt; ls -A libs/*" });

  expect(checks).toEqual(["embedded", "embedded"]);
});

test("what setup builds in a submodule is kept, and copy reaches into one", async () => {
  const sandbox = createNestedProject();
  sandbox.write({ "libs/é outer/.env": "secret\n" });

  const { checks } = await playRounds(sandbox, {
    probe: "cat libs/*/out/built libs/*/.env",
    config: { setup: "cd libs/* && mkdir out && cp outer.txt out/built", copy: ["**/.env"] },
  });

  expect(checks).toEqual(["outer\nsecret", "outer\nsecret"]);
});
