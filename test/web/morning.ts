import { join } from "node:path";
import { calc, fix } from "../support/calculator.ts";
import { CHECK, quickCalculator } from "../support/quick-calculator.ts";

export const QUESTION = "Should subtract round its result?";
export const [OWN_RULE, HELD_RULE] = ["Install with `npm ci`.", "Install with `pnpm i`."];

const GH = `#!/bin/sh\necho "$@" >> "$HOME/gh-calls"; cat > /dev/null; echo https://example.com/pull/1\n`;

/** It does what the objective says, so that one agent serves every run. */
const BUILDER = `#!/bin/sh
prompt=$(cat)
case $prompt in
*"Do not round"*) echo answered > answer.txt;;
*"ask first"*) echo "BLOCKED: ${QUESTION}";;
*"in two rounds"*) if [ -f half.txt ]; then touch whole.txt; else touch half.txt; fi;;
*) printf '%s' '${fix.write["src/calc.js"]}' > src/calc.js;;
esac
`;

/** A project to come back to, with a remote and a `gh`. Each of its methods leaves one thing to decide. */
export function morning() {
  const world = quickCalculator({}, { inMemory: false, commit: false });
  const [builder, remote] = [join(world.bin, "builder"), join(world.root, "remote.git")];
  world.write({ builder: BUILDER, gh: GH }, world.bin);
  world.write({ ".gitconfig": "[user]\nname = Ada\nemail = ada@example.com\n" }, world.home);
  world.commit({ "pawl.yaml": JSON.stringify({ agents: { mine: { type: "command", command: [builder] } } }) });
  world.git("init", "--bare", remote);
  world.git("remote", "add", "origin", remote);
  const goal = (objective, check, ...flags) =>
    world.pawlJson(["goal", objective, "--check", check, "--no-judge", ...flags]);
  return {
    ...world,
    isApplied: () => world.read("src/calc.js") !== calc.start,
    done: (...flags) => goal("make subtract work", CHECK, ...flags),
    blocked: () => goal("ask first", "test -f answer.txt"),
    exhausted: () => goal("work in two rounds", "test -f whole.txt", "--max-rounds", "1"),
    async holdRule() {
      await world.command(["lessons", "add", OWN_RULE]);
      const path = ".pawl/memory/state/ledger.json";
      const ledger = JSON.parse(world.read(path));
      const held = { id: "a1b2c3d4", text: HELD_RULE, patterns: ["p"], title: "npm fails", evidence: [] };
      ledger.held = [{ ...held, replaces: ledger.rules[0].id, why: "would replace a rule of yours" }];
      world.write({ [path]: JSON.stringify(ledger) });
    },
  };
}
