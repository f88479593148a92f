import type { Outcome, Ratchet, Role, Run } from "../../api.ts";
import { untilDone } from "../../judging/rounds.ts";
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

/** Has tests written that fail, and makes them part of the measure. That is `done`. */
export function writeTests(run: Run, ratchet: Ratchet): Promise<Outcome> {
  const { objective, lessons } = run;
  const checks = ratchet.rules.checks.map(({ command }) => command);
  const facts: TestWriterFacts = { objective, checks, lessons, notes: [], problem: null };
  const message = `Tests for: ${oneLine(objective, 50)}`;

  return untilDone(run, "tests", async (attempt, steering) => {
    const key = `tests/${attempt}`;
    if (steering) {
      facts.notes = steering.notes;
      ratchet.unprotect(steering.unprotect);
    }
    const { blocked, work } = await run.build(`${key}/write`, testWriterRole, facts, ratchet.checkpoint, message);
    if (blocked) return { status: "blocked", reason: `The test writer gave up: ${blocked}` };

    const problem = await ratchet.adoptTests(key, work);
    if (!problem) {
      const reason = `New tests fail, and are now protected: ${listSome(ratchet.standing.failures)}`;
      run.tell(key, "info", reason);
      return { status: "done", reason };
    }
    run.tell(key, "warning", `The new tests were discarded. ${problem}`);
    facts.problem = problem;
    return attempt < TRIES
      ? undefined
      : { status: "stalled", reason: `The test writer gave no tests that fail. ${problem}` };
  });
}
