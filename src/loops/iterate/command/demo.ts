import { type Demo, NODE_TESTS, projectDemo } from "../../../command/demo.ts";
import type { iterate } from "../command.ts";

export const demo: Demo<typeof iterate.flags> = projectDemo(
  "The builder will tick its own boxes and forget empty input. The workflow gains a step, and it forgets no more.",
  "pawl iterate all",
  { words: ["all"], options: { check: [NODE_TESTS] } },
);
