import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { calc, FILES } from "../../support/calculator.ts";
import { PATIENTLY } from "../../support/deadline.ts";
import { inProcess } from "../../support/in-process.ts";
import { CHECK, SHELL_FILES } from "../../support/quick-calculator.ts";
import { createSandbox } from "../../support/sandbox.ts";

/** What an agent's script may use. `$N` counts its calls in this role, and `$D` is the folder that all agents share. */
const PRELUDE = `D=$1 ME=$2
echo "$PAWL_ROLE $ME" >> "$D/calls"
N=$(grep -c "^$PAWL_ROLE $ME$" "$D/calls")
cat > "$D/prompt-$PAWL_ROLE-$ME-$N"
await() { until [ -e "$D/$1" ]; do sleep 0.1; done; }
signal() { : > "$D/$1"; }
hang() { sleep 600 & echo $$ $! > "$D/pids-$ME"; signal "hangs-$ME"; wait; }
fix() { printf %s '${calc.fixed}' > src/calc.js; }
spoil() { printf %s '${calc.brokenAdd}' > src/calc.js; }
approve() { echo '{"done": true, "missing": []}'; }
object() { echo "{\\"done\\": false, \\"missing\\": [\\"$1\\"]}"; }
`;

/** The calculator, with an agent for each of `scripts`, in shell. The one named `judge` also plays the other roles. */
export function builders(scripts: Record<string, string>, { files = {}, config = {} } = {}) {
  const sandbox = inProcess(createSandbox());
  const shared = join(sandbox.root, "shared");
  const all = { judge: "approve", ...scripts };
  const agents = Object.entries(all).map(([name, script]) => {
    sandbox.write(
      { [`${name}.sh`]: `${PRELUDE}${script}\n${name === "judge" ? "" : "echo Done."}\n`, calls: "" },
      shared,
    );
    return [name, { type: "command", command: ["sh", join(shared, `${name}.sh`), shared, name] }];
  });
  sandbox.env.PAWL_WRITABLE = shared;
  const settings = { agent: "judge", agents: Object.fromEntries(agents), ...config };
  sandbox.commit({ ...FILES, ...SHELL_FILES, "pawl.yaml": JSON.stringify(settings), ...files });

  const read = (name: string) => readFileSync(join(shared, name), "utf8");
  const lineup = Object.keys(scripts).filter((name) => name !== "judge");
  const args = ["goal", "make subtract work", "--check", CHECK, "--builders", lineup.join()];
  return {
    ...sandbox,
    shared,
    args,
    goal: (...flags: string[]) => sandbox.pawlJson([...args, ...flags]),
    calls: () => read("calls").trim().split("\n").sort(),
    prompt: (agent: string, nth = 1) => read(`prompt-builder-${agent}-${nth}`),
    pidsOf: (agent: string) => read(`pids-${agent}`).split(" ").map(Number),
    signal: (name: string) => writeFileSync(join(shared, name), ""),
    signalled: (name: string) => vi.waitUntil(() => existsSync(join(shared, name)), PATIENTLY),
    journal: ({ run }) => sandbox.read(`.pawl/runs/${run}/journal.jsonl`),
  };
}

/** By round, such as `["a lost", "b won"]`. */
export const fates = ({ builders }) => builders.map(({ agent, fate }) => `${agent} ${fate}`);
