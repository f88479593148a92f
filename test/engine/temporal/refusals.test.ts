import { expect, test } from "vitest";
import { post } from "../../loops/review/post.ts";
import { createFleet } from "./fleet.ts";

test.each([
  [{ "draft.md": "x" }, {}, 2, "what you have not committed: draft.md"],
  [{ ".env": "x" }, { shareUncommitted: true }, 2, ".env would be sent"],
  [{}, { remote: undefined }, 2, "needs a `remote`"],
  [{}, { apiKey: "abc" }, 2, "must name a variable"],
])("nothing is sent with the files %j and the settings %j", async (files, settings, exitCode, cause) => {
  const fleet = createFleet({ address: "127.0.0.1:1" });
  const project = post();
  fleet.enlist(project, settings);
  project.write(files);
  // An untracked one is left out of the run.
  if (".env" in files) project.git("add", ".env");
  expect(await project.review("post.md")).toMatchObject({ exitCode, reason: expect.stringContaining(cause) });
  expect(fleet.hub.git("for-each-ref")).toBe("");
});
