import type { Outcome, Ratchet, Role, Run } from "../../api.ts";
import { listSome, oneLine } from "../../system/text.ts";
import prompt from "./test-writer.md";

interface TestWriterFacts {
  objective: string;
  checks: string[];
  lessons: string;
  notes: string[];
  problem: string | null;
}

export const testWriterRole: Role<TestWriterFacts> = { name: "test-writer", access: "write", prompt };

const TRIES = 2;

/** Has tests written that fail, and makes them part of the measure. Resolves to an outcome only if that fails. */
export async function writeTests(run: Run, ratchet: Ratchet): Promise<Outcome | undefined> {
  const { objective, lessons } = run;
  const checks = ratchet.rules.checks.map(({ command }) => command);
  const facts: TestWriterFacts = { objective, checks, lessons, notes: [], problem: null };
  let stopReason: Outcome | undefined;

  for (let attempt = 1; ; attempt++) {
    const key = `tests/${attempt}`;
    if (stopReason) {
      const steering = run.listen(key);
      if (!steering) return stopReason;
      facts.notes = steering.notes;
      ratchet.unprotect(steering.unprotect);
    }
    const { blocked, work } = await run.build(
      `${key}/write`,
      testWriterRole,
      facts,
      ratchet.checkpoint,
      `Tests for: ${oneLine(objective, 50)}`,
    );
    if (blocked) {
      stopReason = { status: "blocked", reason: `The test writer gave up: ${blocked}` };
      continue;
    }
    const problem = await ratchet.adoptTests(key, work);
    const text = problem
      ? `The new tests were discarded. ${problem}`
      : `New tests fail, and are now protected: ${listSome(ratchet.standing.failures)}`;
    run.tell(key, problem ? "warning" : "info", text);
    if (!problem) return undefined;
    facts.problem = problem;
    stopReason =
      attempt >= TRIES
        ? { status: "stalled", reason: `The test writer gave no tests that fail. ${problem}` }
        : undefined;
  }
}
