import { basename } from "node:path";
import type { Records } from "../engine/records/records.ts";
import { documentOf } from "./document.ts";
import { Recording } from "./recording.ts";
import { RunCache } from "./runs/cache.ts";
import type {
  BuilderView,
  CallView,
  CheckView,
  FindingView,
  OutputView,
  RoundView,
  RulingView,
  RunView,
} from "./views.ts";

/** Of the room that is left when their turn comes, so that pictures do not crowd out every transcript. */
const SHARE_OF_SCREENSHOTS = 0.6;

/** A run's page with the server's answers inside it, so that it needs no server. */
export async function sharedPageOf(records: Records): Promise<{ page: string; isWhole: boolean }> {
  const recording = new Recording(new RunCache(records.project), records.run);
  const run = await recording.overview<RunView>();
  await record(recording, run);

  const preamble = { project: basename(records.project.home), shared: { run: run.id, answers: recording.answers } };
  const withoutScripts = `${run.objective}\n\n${run.status}: ${run.reason}\n\nThe rest of this page needs JavaScript.`;
  return { page: documentOf(preamble, withoutScripts), isWhole: recording.isWhole };
}

/** The most telling first, in case not everything fits: the claims, the evidence for the result, and then the way there. */
async function record(recording: Recording, run: RunView): Promise<void> {
  const findings = (await recording.take<FindingView[]>("findings")) ?? [];
  const rulings = (await recording.take<RulingView[]>("rulings")) ?? [];
  const builders = (await recording.take<BuilderView[]>("builders")) ?? [];
  await recording.take("trials");
  const diffs = (names: (string | false | null | undefined)[]): Promise<void> =>
    recording.takeAll(names.flatMap((name) => (name ? `diffs/${name}` : [])));
  await diffs([run.changes !== "none" && "all", ...(run.skill?.gates ?? []).map(({ id }) => `candidate-${id}`)]);
  const rounds: RoundView[] = [];
  for (let page = 1; page <= run.pages; page++) {
    rounds.push(...((await recording.take<RoundView[]>(`timeline/${page}`)) ?? []));
  }
  const items = rounds.flatMap(({ items }) => items);
  const told = items.filter((item) => item.kind === "lines");

  const later = await recordOutputs(recording, outputsOf(run.checks));
  await diffs(
    [...rulings, ...findings, ...builders, ...told, ...told.flatMap(({ lines }) => lines)].map(({ diff }) => diff),
  );
  await diffs((run.skill?.drafts ?? []).map(({ id }) => `draft-${id}`));
  const screenshots = [...findings, run.app, ...told.toReversed()].flatMap((owner) => owner?.screenshots ?? []);
  await recording.takeAll(
    screenshots.map(({ id }) => `screenshots/${id}`),
    SHARE_OF_SCREENSHOTS,
  );
  const ofRepros = findings.flatMap(({ reproRuns }) => reproRuns.flatMap(({ log }) => log ?? []));
  const checks = told.flatMap((item) => item.checks ?? []);
  const red = checks.filter(({ state }) => state !== "passes");
  later.push(...(await recordOutputs(recording, [...ofRepros, ...outputsOf(red)])));

  // Every call gets its first page before any gets its second.
  const wanted = items.flatMap((item) => (item.kind === "call" ? `${item.call.number}/0` : []));
  for (const path of wanted) {
    const call = await recording.take<CallView>(`calls/${path}`);
    await diffs([call?.commit]);
    if (call?.transcript.next) wanted.push(`${call.number}/${call.transcript.next}`);
  }
  later.push(...(await recordOutputs(recording, outputsOf(checks))));
  await recording.takeAll(later);
}

function outputsOf(checks: CheckView[]): string[] {
  return checks.flatMap(({ output }) => output ?? []);
}

/** Takes how each begins and ends, and resolves to the paths of the pages between. */
async function recordOutputs(recording: Recording, ids: string[]): Promise<string[]> {
  const between: string[] = [];
  for (const id of ids) {
    const { pages = 1 } = (await recording.take<OutputView>(`outputs/${id}/1`)) ?? {};
    await recording.take(`outputs/${id}/${pages}`);
    for (let page = 2; page < pages; page++) between.push(`outputs/${id}/${page}`);
  }
  return between;
}
