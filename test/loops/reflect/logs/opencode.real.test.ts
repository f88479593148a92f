import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { realAgent } from "../../../agents/real-agents.ts";
import { useEnvironment } from "../../../support/environment.ts";
import { scan } from "./scanning.ts";

test("a session of the real OpenCode is read through its export, which leaves no file behind", async () => {
  const { sandbox, call } = await realAgent("opencode", [{ run: "cat nowhere" }, { say: "I read it." }]);
  await call();
  useEnvironment(sandbox.env);
  const { sessions, patterns, read } = await scan({ projectRoot: sandbox.project, until: Date.now() });
  expect(read).toEqual({ files: 1, tornLines: 0, unknownRecords: 0, unreadable: [] });
  expect(sessions).toMatchObject([{ agent: "opencode" }]);
  expect(patterns[0].occurrences[0].evidence).toMatchObject({
    file: expect.stringMatching(/^opencode export ses_/),
    quote: expect.stringContaining("nowhere"),
  });
  expect(readdirSync(sandbox.env.TMPDIR).filter((name) => name.startsWith("pawl-"))).toEqual([]);
});
