import { expect, test } from "vitest";
import { useEnvironment } from "../../../support/environment.ts";
import { createSandbox } from "../../../support/sandbox.ts";
import { scan } from "./scanning.ts";

test("OpenCode is started only if it has been used and is installed, and its failure is reported", async () => {
  const { env, home, bin, project, write } = createSandbox();
  useEnvironment(env);
  const unreadable = async (since = 0) => (await scan({ projectRoot: project, since })).read.unreadable;
  write({ ".local/share/opencode/opencode.db": "" }, home);
  expect(await unreadable()).toEqual([]);
  write({ opencode: "#!/bin/sh\nexit 1\n" }, bin);
  expect(await unreadable(Date.now() + 60_000)).toEqual([]);
  expect(await unreadable()).toEqual([expect.stringMatching(/^opencode db/)]);
});
