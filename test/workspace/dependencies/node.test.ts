import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contentsOf, createProject, playRounds, requiring } from "./rounds.ts";

test("in a plain folder, a linked node_modules is copied, and an absolute link in it leads to the worktree", async () => {
  const sandbox = createProject();
  const store = join(sandbox.root, "store");
  sandbox.write({ "left/index.js": 'module.exports = "left";' }, store);
  sandbox.write({ "web/lib/index.js": 'module.exports = "old lib";' });
  mkdirSync(join(store, "@scope"));
  symlinkSync(join(sandbox.project, "web/lib"), join(store, "@scope/lib"));
  symlinkSync(store, join(sandbox.project, "web/node_modules"));
  const before = contentsOf(store);

  const { checks } = await playRounds(sandbox, {
    probe: `cd web; ${requiring("left", "@scope/lib")}`,
    rounds: [`echo 'module.exports = "new lib";' >web/lib/index.js; rm -r web/node_modules/left`],
  });

  expect(checks).toEqual(["left\nold lib", "left\nnew lib"]);
  expect(contentsOf(store)).toEqual(before);
});
