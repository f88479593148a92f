import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { History } from "../../src/workspace/history.ts";
import { readMaterial } from "../../src/workspace/material.ts";
import { useEnvironment } from "../support/environment.ts";
import { createSandbox } from "../support/sandbox.ts";

test("each file gets its own diff, also where one has become a folder or a link a file", async () => {
  const sandbox = createSandbox();
  useEnvironment(sandbox.env);
  symlinkSync("a", join(sandbox.project, "b"));
  sandbox.commit({ a: "was a file\n", 'c "é"': "old\n" });
  sandbox.run("rm", ["a", "b"]);
  sandbox.commit({ "a/picture": "\0", b: "no link\n", 'c "é"': "new\n" });

  const history = new History(join(sandbox.project, ".git"), sandbox.root);
  expect(await readMaterial(history, "HEAD", { whole: [], diffs: [{ from: "HEAD~", paths: [""] }] })).toEqual({
    pieces: [
      { path: "a", kind: "diff", text: expect.stringMatching(/\n-was a file\n$/) },
      { path: "b", kind: "diff", text: expect.stringMatching(/\n-a\n.*\n\+no link\n$/s) },
      { path: 'c "é"', kind: "diff", text: expect.stringMatching(/\n-old\n\+new$/) },
    ],
    skipped: [{ path: "a/picture", reason: "binary" }],
  });
});
