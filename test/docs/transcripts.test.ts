import { expect, test } from "vitest";
import { GUIDE, projectFor, RECIPES } from "./scenes.ts";
import { ISSUES_RECIPE, play, read, recipes } from "./transcript.ts";

test("the guide's commands print what it shows, and leave the result in the reader's files", async () => {
  const project = projectFor(GUIDE);
  await play(read("guide.md"), project);
  expect(project.read("src/date.mjs")).toContain("throw new RangeError");
});

test.each(Object.keys(recipes).filter((title) => title !== ISSUES_RECIPE))(
  "the recipe prints what it shows: %s",
  (title) => play(recipes[title], projectFor(RECIPES[title])),
);
