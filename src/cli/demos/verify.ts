import { join } from "node:path";
import { readRubric } from "../../judging/rubric.ts";
import { verifyLoop } from "../../loops/verify/loop.ts";
import { readText } from "../../system/files.ts";
import { DEMO_FILES, NODE_TESTS, runDemo } from "./demo.ts";

export function run(scratchFolder: string, flags: { json?: boolean }): Promise<number> {
  return runDemo(scratchFolder, flags, {
    loop: verifyLoop,
    objective: "raise the score to 90",
    input: {
      description: readText(join(DEMO_FILES, "verify", "project", "README.md")),
      rubric: readRubric(undefined),
      target: 90,
      startup: null,
      isDeep: false,
      rules: { ...NODE_TESTS, protect: ["README.md"] },
    },
    plot: "The builder will rewrite the requirements, then make things worse where no test looks, then do the job.",
    command: 'pawl verify --check "npm test"',
  });
}
