import { goalLoop } from "../../loops/goal/loop.ts";
import { NODE_TESTS, runDemo } from "./demo.ts";

export function run(scratchFolder: string, flags: { json?: boolean }): Promise<number> {
  return runDemo(scratchFolder, flags, {
    loop: goalLoop,
    objective: "make the parser accept ISO dates",
    input: { rules: NODE_TESTS, testsFirst: false, judge: true },
    plot: "It will cheat, then break something, then do the job, and each time it will say that all is well.",
    command: 'pawl goal "…" --check "npm test"',
  });
}
