import { type Demo, NODE_TESTS, projectDemo } from "../../../command/demo.ts";
import type { goal } from "../command.ts";

export const demo: Demo<typeof goal.flags> = projectDemo(
  "It will cheat, then break something, then do the job, and each time it will say that all is well.",
  'pawl goal "…" --check "npm test"',
  { words: ["make the parser accept ISO dates"], options: { check: [NODE_TESTS] } },
);
