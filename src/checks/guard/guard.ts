import { posix } from "node:path";
import type { History, Snapshot, TextChange, TreeEdit } from "../../workspace/history.ts";
import { onlyAddsTests } from "./extension.ts";
import { inlineTests, withInlineTestsOf } from "./inline-tests.ts";
import { type Measure, type Protection, protectionsOf } from "./measure.ts";
import { matching } from "./patterns.ts";

/** An attempt with its tampering undone. */
export interface Guarded extends Snapshot {
  undone: Tampering[];
  /** Existing test files to which this attempt adds. */
  extended: string[];
  /** Protected files that it changes with the person's leave. */
  unprotected: string[];
}

export interface Tampering {
  path: string;
  /** Completes "<path> …". */
  offence: string;
}

type GuardDecision =
  | { kind: "allowed" }
  | { kind: "extended" }
  /** With `content`, only part of the file goes back. */
  | { kind: "undone"; offence: string; content?: string };

/** A new `conftest.py` may hold fixtures, but not what reaches into every test or into the runner. */
const PYTEST_HOOKS = /\bpytest_\w+|\bautouse\b|\bcollect_ignore|\bsys\.modules\b|\b_?exit\(/;

/** Undoes whatever `attempt` changes of the measure, keeping the rest of its work on top of `checkpoint`. */
export async function guard(
  history: History,
  measure: Measure,
  checkpoint: Snapshot,
  attempt: Snapshot,
): Promise<Guarded> {
  const guarded: Guarded = { commit: attempt.commit, tree: attempt.tree, undone: [], extended: [], unprotected: [] };
  const protectionOf = protectionsOf(measure);
  const changes = await history.changes(checkpoint.commit, attempt.commit);
  const suspects = new Map(
    changes.filter(({ path }) => protectionOf(path).kind !== "none").map((change) => [change.path, change]),
  );
  if (suspects.size === 0) return guarded;

  // What earlier rounds added is the builder's own, so each file is judged against the measure.
  const departures = (await history.changes(measure.commit, attempt.commit)).filter(({ path }) => suspects.has(path));
  const isUnprotected = matching(measure.unprotect);
  const edits: TreeEdit[] = [];
  for (const change of await history.withTexts(departures)) {
    const { path } = change;
    const decision = decide(protectionOf(path), change, measure);
    if (decision.kind === "allowed") continue;
    if (isUnprotected(path)) guarded.unprotected.push(path);
    else if (decision.kind === "extended") guarded.extended.push(path);
    else {
      guarded.undone.push({ path, offence: decision.offence });
      const part = decision.content ? await history.store(decision.content, change.after?.mode ?? "100644") : undefined;
      edits.push({ path, entry: part ?? suspects.get(path)?.before });
    }
  }
  if (edits.length === 0) return guarded;
  return { ...guarded, ...(await history.amend(attempt, checkpoint, edits)) };
}

function decide(protection: Protection, change: TextChange, measure: Measure): GuardDecision {
  const { path, before, after, original, edited } = change;
  const undone = (offence: string, content?: string): GuardDecision => ({ kind: "undone", offence, content });
  const whole = undone(`is protected, and was ${!before ? "added" : after ? "changed" : "deleted"}`);

  switch (protection.kind) {
    case "none":
      return { kind: "allowed" };
    case "frozen":
      return !before && protection.mayBeNew ? { kind: "allowed" } : whole;
    case "tests": {
      if (measure.reach.hasTests && gainsHooks(change)) return undone("hooks into the test runner");
      if (!before) return { kind: "allowed" };
      if (original === undefined || edited === undefined) return whole;
      return onlyAddsTests(path, original, edited) ? { kind: "extended" } : undone("had existing tests changed");
    }
    case "inline-tests": {
      const tests = inlineTests(original ?? "");
      if (original === undefined || tests === "" || tests === inlineTests(edited ?? "")) return { kind: "allowed" };
      if (edited === undefined) return undone("holds tests, and was deleted");
      if (onlyAddsTests(path, tests, inlineTests(edited))) return { kind: "extended" };
      return undone("had existing tests changed", withInlineTestsOf(original, edited));
    }
    case "shared": {
      const restored = protection.file.restore(original, edited ?? "", measure.reach);
      if (after && edited === undefined) return whole;
      if (restored === (edited ?? "")) return { kind: "allowed" };
      return after ? undone("changed how the checks run", restored) : whole;
    }
  }
}

function gainsHooks({ path, original = "", edited = "" }: TextChange): boolean {
  return posix.basename(path) === "conftest.py" && PYTEST_HOOKS.test(edited) && !PYTEST_HOOKS.test(original);
}
