import { type Demo, NODE_TESTS, projectDemo } from "../../../command/demo.ts";
import { shellWord } from "../../../system/shell.ts";
import type { optimize } from "../command.ts";

export const demo: Demo<typeof optimize.flags> = projectDemo(
  "It will shrink the benchmark, then cache the answer, then do the job, and each time it will report a gain.",
  'pawl optimize "…" --time "node bench.js"',
  {
    words: ["make the search for duplicates do less work"],
    options: { metric: `${shellWord(process.execPath)} bench/reads.mjs`, target: 5000, check: [NODE_TESTS] },
  },
);
