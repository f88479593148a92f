import { readFileSync } from "node:fs";
import { assertClearError, assertSameOutcome, Inspector } from "./invariants.mjs";
import { World } from "./world.mjs";

/** One run in a world of its own, for a fault to disturb. */
export class Ordeal {
  /** How many kills have landed, and how many clear errors pawl has given. */
  tally = { kills: 0, errors: 0 };
  /** The files written in place that need not read as they do after an undisturbed run. */
  mayDiffer = [];

  /** `undisturbed` holds, by loop, the `outcome` and the number of `effects` of a run that nothing happened to. */
  constructor({ scenario, company = [], undisturbed, random, hasOwnDisk }) {
    Object.assign(this, { scenario, company, undisturbed, random });
    this.world = new World([scenario, ...company], { hasOwnDisk });
    this.inspector = new Inspector(this.world, [scenario, ...company]);
  }

  /** One of the effects in the first `share` of a run. */
  moment(share = 1) {
    return 1 + this.random.below(this.undisturbed[this.scenario.loop].effects * share);
  }

  /** Starts the run, or resumes it if its first line was written. */
  drive(strike, flags = []) {
    const hasBegun = this.world.journals.some((journal) => readFileSync(journal, "utf8").includes("\n"));
    return this.world.pawl([...(hasBegun ? ["resume"] : this.scenario.args), ...flags], strike);
  }

  /** Says whether the kill came before the run's end. `damage` is done before anything is inspected. */
  async kill(strike, damage) {
    const exit = await this.drive({ ...strike, kill: true });
    if (exit.signal !== "SIGKILL" || exit.timedOut) {
      await this.conclude(exit);
      return false;
    }
    this.tally.kills++;
    await damage?.();
    await this.inspector.inspect();
    return true;
  }

  /** The run must either come through the strike, or say what is wrong and come through once that is mended. */
  async endure(strike, { cause, mend, flags } = {}) {
    const exit = await this.drive(strike, flags);
    await mend?.();
    if (exit.exitCode === 0) return this.conclude(exit);
    assertClearError(exit, cause);
    this.tally.errors++;
    await this.inspector.inspect();
    return this.finish();
  }

  async finish() {
    await this.conclude(await this.drive());
  }

  async conclude(exit) {
    await this.inspector.inspect({ hasEnded: exit.exitCode === 0 });
    const outcome = this.inspector.outcomeOf(this.scenario, exit);
    const expected = this.undisturbed[this.scenario.loop].outcome;
    for (const path of this.mayDiffer) outcome.written[path] &&= expected.written[path];
    assertSameOutcome(outcome, expected);
  }
}
