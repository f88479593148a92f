import type { History, Snapshot, TreeEdit } from "../../workspace/history.ts";
import type { Measure } from "./measure.ts";
import { isTestFile } from "./patterns.ts";

/** No runner exits with this by itself. */
export const PROBE_EXIT_CODE = 97;

const EXITS = [
  { files: /\.[cm]?[jt]sx?$/, call: /\bprocess\.exit\(/g, marked: `process.exit(${PROBE_EXIT_CODE}, ` },
  {
    files: /\.py$/,
    call: /(?<![\w.])(?<!def )(sys\.exit|os\._exit|exit|quit|SystemExit)\(/g,
    marked: `(lambda *_: __import__("os")._exit(${PROBE_EXIT_CODE}))(`,
  },
];

/**
 * A check script that reports no single tests shows only an exit code, which the code under test can give in its
 * place. In the probe, the files that have gained a call to exit give a code of their own: if the check then ends
 * with it, it was ended by the work. `null` where no file has gained one.
 */
export async function exitProbe(history: History, measure: Measure, attempt: Snapshot): Promise<Snapshot | null> {
  const exits = EXITS.filter(({ files }) => measure.reach.files.some((path) => files.test(path)));
  if (exits.length === 0) return null;
  const changes = (await history.changes(measure.commit, attempt.commit)).filter(
    ({ path }) => !isTestFile(path) && exits.some(({ files }) => files.test(path)),
  );
  const edits: TreeEdit[] = [];
  for (const { path, after, original = "", edited = "" } of await history.withTexts(changes)) {
    const exit = exits.find(({ files }) => files.test(path));
    if (!exit || !after || timesIn(edited, exit.call) <= timesIn(original, exit.call)) continue;
    edits.push({ path, entry: await history.store(edited.replace(exit.call, exit.marked), after.mode) });
  }
  return edits.length > 0 ? history.amend(attempt, attempt, edits) : null;
}

function timesIn(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
