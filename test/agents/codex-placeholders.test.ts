import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createSandbox } from "../support/sandbox.ts";
import { callAgent } from "./real-agents.ts";

// The real Codex leaves them only now and then, so a script does here.
test("a trial's folder loses the empty placeholders of Codex's sandbox, and nothing else", async () => {
  const sandbox = createSandbox();
  const kit = join(sandbox.root, "kit");
  for (const folder of [join(kit, "skills"), join(sandbox.project, ".aws")]) mkdirSync(folder, { recursive: true });
  const command = ["sh", "-c", "mkdir .git .agents .codex && echo work > .codex/kept"];
  await callAgent(sandbox, "codex", { isolation: { skillName: "notes", hidden: [], kit } }, { command });

  expect(readdirSync(sandbox.project).sort()).toEqual([".aws", ".codex"]);
});
