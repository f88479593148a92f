import { expect, test } from "vitest";
import { GH, onGitHub } from "../github/project.ts";
import { ISSUES_RECIPE, play, recipes } from "./transcript.ts";

test.skipIf(!GH)("the recipe for issues prints what it shows, and opens the pull requests", async () => {
  const titles = { 12: "Accept ISO dates", 15: "Reject month 13" };
  const project = await onGitHub(
    Object.entries(titles).map(([number, title]) => ({ number: Number(number), title, labels: ["agent-ready"] })),
    { builder: `[ "$PAWL_ROLE" = judge ] && echo '{"done": true, "missing": []}' && exit` },
  );
  await play(recipes[ISSUES_RECIPE], project);
  expect(project.github.pulls.map(({ title }) => title)).toEqual(Object.values(titles));
});
