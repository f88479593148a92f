import { USUAL_CRITICS } from "../../loops/review/critics.ts";
import { reviewLoop } from "../../loops/review/loop.ts";
import { NO_RULES, runDemo } from "./demo.ts";

export function run(scratchFolder: string, flags: { json?: boolean }): Promise<number> {
  return runDemo(scratchFolder, flags, {
    loop: reviewLoop,
    objective: "review backups.md",
    input: {
      request: { paths: ["backups.md"], diff: null },
      goal: "teach a beginner to back up a laptop",
      style: "",
      critics: USUAL_CRITICS,
      isCouncil: false,
      failOn: "major",
      rules: NO_RULES,
    },
    plot: "Two critics will find the same fault, one will invent a quote, one will nag, and the builder will skip a fix.",
    command: "pawl review docs/post.md",
  });
}
