import { expect, test } from "vitest";
import { findRoute } from "../../src/workspace/remotes.ts";
import { useEnvironment } from "../support/environment.ts";
import { createSandbox } from "../support/sandbox.ts";

const [FORK, PARENT] = ["git@github.com:ada/app.git", "https://github.com/acme/app"];
const tracking = (remote, branch = "main") => ({
  "branch.main.remote": remote,
  "branch.main.merge": `refs/heads/${branch}`,
});
const both = { "remote.origin.url": FORK, "remote.upstream.url": PARENT };

test.each([
  [{ "remote.origin.url": PARENT, ...tracking("origin") }, { base: "main" }],
  [{ "remote.origin.url": PARENT, "remote.other.url": FORK }, {}],
  [
    { ...both, ...tracking("upstream", "next") },
    { fork: "ada", target: "upstream", base: "next" },
  ],
  [
    { ...both, ...tracking("origin", "only-in-the-fork") },
    { fork: "ada", target: "upstream" },
  ],
  [{ ...both, "remote.origin.gh-resolved": "base", ...tracking("origin") }, { base: "main" }],
  [{ "remote.origin.url": "ssh://git@host:22/ada/app", "remote.origin.gh-resolved": "acme/app" }, { fork: "ada" }],
  [
    { "remote.origin.url": FORK, "remote.acme.url": PARENT, "remote.pushDefault": "origin", ...tracking("acme") },
    { fork: "ada", target: "acme", base: "main", repository: PARENT },
  ],
])("a pull request under %j", async (settings, route) => {
  const sandbox = createSandbox();
  useEnvironment(sandbox.env);
  sandbox.commit({ file: "" });
  for (const setting of Object.entries(settings)) sandbox.git("config", ...setting);

  expect(await findRoute(sandbox.project)).toEqual({
    remote: expect.objectContaining({ name: "origin" }),
    target: "origin",
    ...route,
  });
});
