import { join } from "node:path";
import { readRubric } from "../../judging/rubric.ts";
import { iterateLoop } from "../../loops/iterate/loop.ts";
import { loadTaskFile } from "../../loops/iterate/requirements/read.ts";
import { DEMO_FILES, NODE_TESTS, runDemo } from "./demo.ts";

export function run(scratchFolder: string, flags: { json?: boolean }): Promise<number> {
  return runDemo(scratchFolder, flags, {
    loop: iterateLoop,
    objective: "build all of PRD.md",
    input: {
      mode: "build",
      prd: { path: "PRD.md", text: loadTaskFile(join(DEMO_FILES, "iterate", "project", "PRD.md")) },
      planPath: null,
      names: "all",
      isFinished: false,
      rules: { ...NODE_TESTS, protect: ["PRD.md"] },
      isBare: true,
      bar: { rubric: readRubric(undefined), target: 90 },
      attempts: 3,
      workflow: { document: null, ledger: null },
      optimizes: true,
    },
    plot: "The builder will tick its own boxes and forget empty input. The workflow gains a step, and it forgets no more.",
    command: "pawl iterate all",
  });
}
