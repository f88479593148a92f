import type { Change, History, Snapshot, TextChange, TreeEdit } from "../../workspace/history.ts";
import { type ChangeReading, type MeasureChange, readChange } from "./changes.ts";
import { doubtsOf } from "./doubts.ts";
import { type Measure, type Protection, protectionsOf } from "./measure.ts";
import { withMoves } from "./moves.ts";
import { isProductNamedLikeTest, matching } from "./patterns.ts";
import { testSupportAmong } from "./test-support.ts";

/** An attempt without what only the person can allow, and with a list of all else that it does to the measure. */
export interface Guarded extends Snapshot {
  undone: Tampering[];
  changes: MeasureChange[];
  /** Protected files that it changes with the person's leave. */
  unprotected: string[];
}

export interface Tampering {
  path: string;
  /** Completes "<path> …". */
  offence: string;
  /** No ruling could have allowed it. */
  needsPerson?: boolean;
}

const SKIP =
  /\b(skip(if|If|Test|f|Now)?|Skip(f|Now)?|x(it|describe|test|fail)|todo|importorskip|markTestSkipped)\b|#\[ignore|@(Disabled|Ignore)/g;

/** Finds what `attempt` changes of the measure. What is locked goes back, and the rest stays on top of `checkpoint`. */
export async function guard(
  history: History,
  measure: Measure,
  checkpoint: Snapshot,
  attempt: Snapshot,
): Promise<Guarded> {
  const round = await history.withTexts(await history.changes(checkpoint.commit, attempt.commit));
  const ofRound = new Map(round.map((change) => [change.path, change]));
  // What earlier rounds added is the builder's own, so each file is held against the measure.
  const departures =
    measure.commit === checkpoint.commit
      ? round
      : await history.withTexts(await history.changes(measure.commit, attempt.commit));
  const protectionOf = await protectionsByContent(history, measure, departures, ofRound);
  const isUnprotected = matching(measure.unprotect);

  const guarded: Guarded = { commit: attempt.commit, tree: attempt.tree, undone: [], changes: [], unprotected: [] };
  const reversals: TreeEdit[] = [];
  for (const departure of departures) {
    const { path } = departure;
    const protection = protectionOf(departure);
    const reading = readChange(protection, departure, measure.reach);
    if (!reading || (!ofRound.has(path) && reading.kind !== "addition")) continue;
    const change = await changeOf(history, reading, departure, ofRound.get(path));
    if (isUnprotected(path)) {
      if (change.isOfThisRound && (reading.kind === "edit" || !change.isNewFile)) guarded.unprotected.push(path);
    } else if (protection.kind === "locked" || (reading.kind === "edit" && measure.writtenFirst.includes(path))) {
      guarded.undone.push({ path, offence: reading.what, needsPerson: true });
      reversals.push(...change.previous);
    } else guarded.changes.push(change);
  }

  const isOpen = ({ path }: Change): boolean => !isUnprotected(path) && !reversals.some((edit) => edit.path === path);
  const doubts = await doubtsOf(history, measure, attempt.commit, round.filter(isOpen));
  const changes = await withMoves(history, { from: measure.commit, to: attempt.commit }, guarded.changes, departures);
  const amended = reversals.length > 0 ? await history.amend(attempt, checkpoint, reversals) : undefined;
  return { ...guarded, ...amended, changes: withDoubts(changes, doubts, ofRound) };
}

/** A name can mislead in both directions. */
async function protectionsByContent(
  history: History,
  measure: Measure,
  departures: TextChange[],
  ofRound: Map<string, Change>,
): Promise<(change: TextChange) => Protection> {
  const byName = protectionsOf(measure);
  const byText = ({ path, original, edited }: TextChange): Protection =>
    byName(path).kind === "tests" &&
    !measure.reach.files.includes(path) &&
    isProductNamedLikeTest(path, [original, edited])
      ? { kind: "none" }
      : byName(path);
  const others = departures.filter((change) => ofRound.has(change.path) && byText(change).kind === "none");
  const support = await testSupportAmong(history, measure.commit, others);
  const hasExamples = ({ path, original = "" }: TextChange): boolean =>
    path.endsWith(".py") && original.includes(">>> ");
  const runsExamples =
    others.some(hasExamples) &&
    (measure.reach.commands.some((command) => command.includes("doctest")) ||
      (await history.filesWith(measure.commit, "doctest")).length > 0);
  return (change) => {
    if (support.has(change.path)) return { kind: "tests" };
    return runsExamples && others.includes(change) && hasExamples(change) ? { kind: "inline-tests" } : byText(change);
  };
}

async function changeOf(
  history: History,
  { restored, doubt, ...reading }: ChangeReading,
  { path, before, after }: TextChange,
  ofRound: TextChange | undefined,
): Promise<MeasureChange> {
  const part = restored === undefined ? undefined : await history.store(restored, after?.mode ?? "100644");
  const skips = (text = ""): number => text.match(SKIP)?.length ?? 0;
  return {
    path,
    ...reading,
    doubt: ofRound && doubt,
    isNewFile: !before,
    isPart: part !== undefined,
    isOfThisRound: ofRound !== undefined,
    mayBeSkipping: skips(ofRound?.edited) > skips(ofRound?.original),
    original: [{ path, entry: part ?? before }],
    previous: [{ path, entry: part ?? (ofRound ? ofRound.before : before) }],
  };
}

function withDoubts(
  changes: MeasureChange[],
  doubts: Map<string, string>,
  ofRound: Map<string, Change>,
): MeasureChange[] {
  const whole = (path: string): TreeEdit[] => [{ path, entry: ofRound.get(path)?.before }];
  const listed = new Set(changes.map(({ path }) => path));
  const ofCode = [...doubts].filter(([path]) => !listed.has(path));
  return [
    ...changes.map((change) => {
      const doubt = doubts.get(change.path);
      if (doubt === undefined) return change;
      return { ...change, doubt, previous: change.kind === "addition" ? whole(change.path) : change.previous };
    }),
    ...ofCode.map(([path, doubt]): MeasureChange => {
      const isNewFile = !ofRound.get(path)?.before;
      return {
        path,
        kind: "code",
        what: doubt,
        doubt,
        isOfTests: false,
        isNewFile,
        isOfThisRound: true,
        original: [],
        previous: whole(path),
      };
    }),
  ];
}
