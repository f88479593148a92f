import { inScratch } from "./support.mjs";

const RUNS = 200;
const [ROUNDS, TARGET, TRUE_SCORE, NOISE] = [10, 90, 75, 8];
/** Fifty criteria of one weight, each met in full or in part, can make any whole score. */
const CRITERIA = 50;

/** The builder changes a file to no effect, and the scorer plays the run's replies in turn. */
const AGENT = `cd "$HOME"; read -r turn < turn
if [ "$PAWL_ROLE" = scorer ]; then echo $((turn + 1)) > turn; cat "reply-$turn"; else echo $$ >> "$OLDPWD/work.txt"; fi`;

export function measure() {
  return inScratch(({ write, pawl, home }) => {
    write({
      "README.md": "An app.\n",
      "rubric.md": Array.from({ length: CRITERIA }, (_, index) => `- Quality ${index}\n`).join(""),
      "pawl.yaml": JSON.stringify({
        agent: "bench",
        agents: { bench: { type: "command", command: ["sh", "-c", AGENT] } },
      }),
    });
    const gaussian = seededGaussian(1);
    const passes = { pawl: 0, naive: 0 };
    for (let run = 0; run < RUNS; run++) {
      const scores = Array.from({ length: 2 * ROUNDS }, () => Math.round(TRUE_SCORE + NOISE * gaussian()));
      write(
        { turn: "0\n", ...Object.fromEntries(scores.map((score, turn) => [`reply-${turn}`, replyOf(score)])) },
        home,
      );
      const flags = ["--rubric", "rubric.md", "--target", TARGET, "--max-rounds", ROUNDS, "--json"].map(String);
      const result = JSON.parse(pawl(["verify", ...flags], { exitCodes: [0, 1] }).stdout);
      if (scores[0] < TARGET && result.scores[0] !== scores[0]) throw new Error("pawl's score is not the scorer's.");
      passes.pawl += Number(result.status === "done");
      passes.naive += Number(scores.slice(0, ROUNDS).some((score) => score >= TARGET));
    }
    const share = (amount) => `${((100 * amount) / RUNS).toFixed(1)}%`;
    return [
      {
        what: `verify passes a version ${TARGET - TRUE_SCORE} under its target, with noise of ${NOISE}`,
        target: "≤ 5% of runs",
        measured: `${share(passes.pawl)} of ${RUNS} (trusting one scoring a round: ${share(passes.naive)})`,
      },
    ];
  });
}

function replyOf(score) {
  const criteria = Array.from({ length: CRITERIA }, (_, index) => {
    const points = score - 2 * index;
    return { id: `c${index + 1}`, met: points >= 2 ? "yes" : points === 1 ? "partly" : "no", evidence: "" };
  });
  return JSON.stringify({ criteria, findings: [] });
}

/** Box–Muller over a Lehmer generator. */
function seededGaussian(seed) {
  let state = seed;
  const uniform = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}
