import { type Demo, NODE_TESTS, projectDemo } from "../../../command/demo.ts";
import type { verify } from "../command.ts";

export const demo: Demo<typeof verify.flags> = projectDemo(
  "The builder will rewrite the requirements, then make things worse where no test looks, then do the job.",
  'pawl verify --check "npm test"',
  { words: [], options: { check: [NODE_TESTS] } },
);
