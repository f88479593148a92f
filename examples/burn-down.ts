// Works through a list of chores, one a round, and keeps each only if it breaks nothing.
//   pawl run examples/burn-down.ts "drop the unused exports" "add a changelog" --check "npm test"
import { Builder, builderRole, defineLoop, Ratchet } from "pawl-loops";

export default defineLoop({
  name: "burn-down",
  roles: [builderRole],
  async run(run, { args: chores, rules }) {
    const ratchet = await Ratchet.start(run, rules);
    const left: string[] = [];
    run.fields = { left };

    for (const [index, objective] of chores.entries()) {
      run.startRound(index + 1);
      const before = ratchet.checkpoint.tree;
      const gaveUp = await new Builder(run, ratchet).build(index + 1, { objective });
      if (gaveUp || ratchet.checkpoint.tree === before) left.push(objective);
    }

    if (left.length > 0) return { status: "blocked", reason: `Nothing was kept for: ${left.join("; ")}.` };
    if (!ratchet.standing.holds) return { status: "blocked", reason: "The checks do not hold." };
    return { status: "done", reason: "Every chore changed something, and the checks hold." };
  },
});
