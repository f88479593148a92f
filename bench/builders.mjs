import { join } from "node:path";
import { inScratch } from "./support.mjs";

const TRIALS = 30;
const CHANCE = 0.4;
const MAX_ROUNDS = 20;

/**
 * Prints what Claude Code would, so that pawl counts its tokens. The nth builder to start plays line n of `plays`: whether
 * it succeeds, and how long each of its five turns of 2,000 tokens takes. The judge takes 2,000 too, and agrees.
 */
const AGENT = `cat > /dev/null
usage='{"input_tokens": 1800, "output_tokens": 200}'
finish() {
  echo '{"type": "result", "subtype": "success", "is_error": false, "result": "Done.", "total_cost_usd": 0.0'$1', '"$2"'
    "usage": {"input_tokens": '$(($1 * 1800))', "output_tokens": '$(($1 * 200))'}}' | tr -d '\\n'; echo; exit
}
case "$*" in *--json-schema*) finish 1 '"structured_output": {"done": true, "missing": []},' ;; esac
n=1; until mkdir "$HOME/started-$n" 2> /dev/null; do n=$((n + 1)); done
set -- $(sed -n "\${n}p" "$HOME/plays")
for turn in 1 2 3 4 5; do
  echo '{"type": "assistant", "message": {"id": "'$turn'", "content": [], "usage": '"$usage"'}}'
  sleep "$2"
done
if [ "$1" = true ]; then : > solved; else echo $n > tried; fi
finish 5`;

export async function measure() {
  const rows = [];
  for (const builders of [1, 3]) {
    const results = [];
    for (let trial = 0; trial < TRIALS; trial++) results.push(await pursue(builders, playsOf(trial)));
    const mean = (of) => results.reduce((sum, result) => sum + of(result), 0) / TRIALS;
    const tokens = Math.round(mean(({ usage }) => usage.inputTokens + usage.outputTokens)).toLocaleString("en-US");
    const most = Math.max(...results.map(({ rounds }) => rounds));
    rows.push({
      what: `\`--builders ${builders}\` to \`done\`, if a builder succeeds ${CHANCE * 100}% of the time`,
      target: `${(1 / (1 - (1 - CHANCE) ** builders)).toFixed(2)} rounds, by the odds`,
      measured: `${mean(({ rounds }) => rounds).toFixed(2)} rounds (at most ${most}), ${tokens} tokens`,
    });
  }
  return rows;
}

/** The first success comes at evenly spaced quantiles of its distribution, so that few trials stand for many. */
function playsOf(trial) {
  let seed = trial + 1;
  const random = () => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
    return seed / 2 ** 32;
  };
  const failures = Math.floor(Math.log(1 - (trial + 0.5) / TRIALS) / Math.log(1 - CHANCE));
  const succeeds = (index) => (index > failures ? random() < CHANCE : index === failures);
  return Array.from(
    { length: 3 * MAX_ROUNDS },
    (_, index) => `${succeeds(index)} ${(0.1 + 0.3 * random()).toFixed(2)}\n`,
  );
}

function pursue(builders, plays) {
  return inScratch(({ root, home, write, run, pawl }) => {
    write({ "agent.sh": AGENT }, root);
    write({ plays: plays.join("") }, home);
    const agent = { type: "claude", command: ["sh", join(root, "agent.sh")] };
    write({ "pawl.yaml": JSON.stringify({ agent: "bench", agents: { bench: agent }, checks: ["test -e solved"] }) });
    run("sh", ["-c", "git init -q && git add -A && git commit -qm start"]);
    const flags = ["--builders", `${builders}`, "--max-rounds", `${MAX_ROUNDS}`, "--json"];
    return JSON.parse(pawl(["goal", "Solve it", ...flags]).stdout);
  });
}
