import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inScratch, median } from "./support.mjs";

const SLOWEST_S = 3;

const CRITIC = `case $PAWL_ROLE in *facts) sleep ${SLOWEST_S};; *domain) sleep 2.5;; *) sleep 2;; esac; echo '{"findings": []}'`;

export function measure() {
  return inScratch(({ write, pawl, project }) => {
    const files = Array.from({ length: 200 }, (_, index) => [`src/${index}.txt`, `${index}\n`]);
    const agents = { bench: { type: "command", command: ["sh", "-c", CRITIC] } };
    write({ ...Object.fromEntries(files), "pawl.yaml": JSON.stringify({ agent: "bench", agents }) });

    // A first round is the dearest, since it makes the four worktrees.
    const roundMs = () => {
      const { run } = JSON.parse(pawl(["review", "src", "--concurrency", "4", "--json"]).stdout);
      const journal = readFileSync(join(project, ".pawl/runs", run, "journal.jsonl"), "utf8");
      const entries = journal.trim().split("\n").map(JSON.parse);
      const timeOf = (wanted) => Date.parse(entries.find(({ type }) => type === wanted).at);
      return timeOf("run-finished") - timeOf("round-started");
    };
    const ms = median(Array.from({ length: 5 }, roundMs));
    return [
      {
        what: "a review round, with four slots",
        target: "≤ 1.2× its slowest critic",
        measured: `${(ms / SLOWEST_S / 1000).toFixed(2)}× (${ms} ms against ${SLOWEST_S * 1000} ms)`,
      },
    ];
  });
}
