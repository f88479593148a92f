import { type Demo, projectDemo } from "../../../command/demo.ts";
import type { review } from "../command.ts";

export const demo: Demo<typeof review.flags> = projectDemo(
  "Two critics will find the same fault, one will invent a quote, one will nag, and the builder will skip a fix.",
  "pawl review docs/post.md",
  { words: ["backups.md"], options: { goal: "teach a beginner to back up a laptop" } },
);
