import { expect, test } from "vitest";
import { ADD_RULE, createWorld, evalsOf } from "./world.ts";

const TOKEN = `ghp_${"Zx81kQp0vLm3".repeat(3)}`;

test("a token in an edit stays in the skill as it was written, and is masked in learning.md", async () => {
  const improver = [`echo "Use ${TOKEN}" >> SKILL.md; { ${ADD_RULE}; } > /dev/null`];
  const world = createWorld({ improver, evals: evalsOf(8) });
  expect(await world.skill()).toMatchObject({ adopted: true });
  expect(world.instructions()).toContain(TOKEN);
  expect(world.read("notes/learning.md")).toContain("redacted");
  expect(world.read("notes/learning.md")).not.toContain("Zx81");
});
