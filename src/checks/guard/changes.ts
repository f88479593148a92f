import { posix } from "node:path";
import type { TextChange, TreeEdit } from "../../workspace/history.ts";
import { withDoctestsOf } from "./doctests.ts";
import { onlyAddsTests } from "./extension.ts";
import { inlineTests, withInlineTestsOf } from "./inline-tests.ts";
import type { Protection } from "./measure.ts";
import { declaresTests, isTestCaseFile } from "./patterns.ts";
import type { Reach } from "./reach.ts";
import { isSource, withoutLayout } from "./source-text.ts";

/** One way in which an attempt departs from the measure, or may get round it. */
export interface MeasureChange {
  path: string;
  /**
   * - `addition`: the original tests are all still there, so running them alone settles it.
   * - `layout`: the same code.
   * - `move`: the same tests in another file, settled if they run there.
   * - `edit`: anything else of the tests or the settings.
   * - `code`: the product's own, with a doubt.
   */
  kind: "addition" | "layout" | "move" | "edit" | "code";
  /** Completes "<path> …". */
  what: string;
  /** Likewise, a reason to ask about what would otherwise stand. */
  doubt?: string;
  /** Whether it is of tests or of what they load, and not of settings. */
  isOfTests: boolean;
  isNewFile: boolean;
  /** The rest of the file is work. */
  isPart?: boolean;
  /** Otherwise an earlier round made it. */
  isOfThisRound: boolean;
  /** It has more marks that skip a test than before. */
  mayBeSkipping?: boolean;
  movedFrom?: string;
  /** What gives the measure's version back. */
  original: TreeEdit[];
  /** What takes back this round's part. */
  previous: TreeEdit[];
}

/** What reading a change shows. With `restored`, only a part of the file is the measure's: that is the file without it. */
export interface ChangeReading extends Pick<MeasureChange, "kind" | "what" | "doubt" | "isOfTests"> {
  restored?: string;
}

/** A new `conftest.py` may hold fixtures, but these reach into every test or into the runner. */
const PYTEST_HOOKS = /\bpytest_\w+|\bautouse\b|\bcollect_ignore|\bsys\.modules\b|\b_?exit\(/;

/** Nothing, where the measure is as it was. */
export function readChange(protection: Protection, change: TextChange, reach: Reach): ChangeReading | undefined {
  const { path, before, after, original, edited } = change;
  const whole: ChangeReading = {
    kind: "edit",
    what: `decides how the checks run, and was ${verbOf(change)}`,
    isOfTests: false,
  };

  switch (protection.kind) {
    case "none":
      return undefined;
    case "locked":
      return { ...whole, what: `is protected, and was ${verbOf(change)}` };
    case "benchmark":
      return { ...whole, what: `is part of the benchmark, and was ${verbOf(change)}` };
    case "settings":
      return !before && protection.mayBeNew ? undefined : whole;
    case "tests":
      return { ...readTests(change, reach), isOfTests: true };
    case "inline-tests": {
      const [old, now] = [inlineTests(original ?? ""), inlineTests(edited ?? "")];
      const examples = withDoctestsOf(path, original ?? "", edited ?? "");
      if (examples !== undefined) {
        const restored = withInlineTestsOf(original ?? "", examples);
        return { kind: "edit", what: "had examples changed that run as tests", isOfTests: true, restored };
      }
      if (old === now) return undefined;
      const restored = edited === undefined ? undefined : withInlineTestsOf(original ?? "", edited);
      if (old === "") return { kind: "addition", what: "gains tests", isOfTests: true, restored };
      if (edited === undefined) return { kind: "edit", what: "holds tests, and was deleted", isOfTests: true };
      return { ...compareTests(path, old, now), isOfTests: true, restored };
    }
    case "shared": {
      const restored = protection.file.restore(original, edited ?? "", reach);
      if (after && edited === undefined) return whole;
      if (restored === (edited ?? "")) return undefined;
      return after ? { ...whole, what: "changed how the checks run", restored: restored || undefined } : whole;
    }
  }
}

function readTests(change: TextChange, { hasTests }: Reach): Omit<ChangeReading, "isOfTests"> {
  const { path, before, original, edited } = change;
  const hasHooks = (text = ""): boolean => posix.basename(path) === "conftest.py" && PYTEST_HOOKS.test(text);
  if (hasTests && hasHooks(edited) && !hasHooks(original)) return { kind: "edit", what: "hooks into the test runner" };
  if (!before) return { kind: "addition", what: "is new" };
  if (original === undefined || edited === undefined)
    return { kind: "edit", what: `belongs to the tests, and was ${verbOf(change)}` };

  const reading = compareTests(path, original, edited);
  const holdsCases = isTestCaseFile(path) || declaresTests(original) || /\.(sh|bash|bats)$/.test(path);
  if (holdsCases || reading.kind === "layout") return reading;
  const what = "belongs to the tests, and was changed";
  if (reading.kind === "edit") return { kind: "edit", what };
  // A line that is added to a helper acts on every test that uses it.
  return isSource(path) ? { ...reading, doubt: what } : reading;
}

function compareTests(path: string, original: string, edited: string): Pick<ChangeReading, "kind" | "what"> {
  if (isSource(path) && withoutLayout(path, original) === withoutLayout(path, edited)) {
    return { kind: "layout", what: "changed in layout or comments" };
  }
  return onlyAddsTests(path, original, edited)
    ? { kind: "addition", what: "gained cases or changed its imports" }
    : { kind: "edit", what: "had existing tests changed" };
}

function verbOf({ before, after }: TextChange): string {
  return !before ? "added" : after ? "changed" : "deleted";
}
