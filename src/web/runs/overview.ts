import { statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { unreadNotes } from "../../engine/records/inbox.ts";
import { nextCommands } from "../../engine/views/next-commands.ts";
import { endingOf } from "../../engine/views/result.ts";
import { builtInOf } from "../../library/loops.ts";
import { skillFile } from "../../loops/skill/result.ts";
import { formatDuration } from "../../system/duration.ts";
import { clip, listSome } from "../../system/text.ts";
import type { RunView } from "../views.ts";
import { appOf } from "./app.ts";
import { checksOf } from "./attachments.ts";
import type { OpenRun } from "./cache.ts";
import { tokensOf } from "./effort.ts";
import { metricsOf, rolesOf, scoresOf, testsOf } from "./figures.ts";
import { fileOf } from "./files.ts";
import { requirementsOf, savedIterate, stepOnTrial } from "./iterate.ts";
import { pagesOf } from "./pages.ts";
import { presentOf } from "./present.ts";
import { runRowOf } from "./row.ts";
import { savedRubric } from "./rubric.ts";
import { countRulings } from "./rulings.ts";
import { savedFindings } from "./saved-findings.ts";

const MAX_TEXT_LENGTH = 20_000;

const bar = z.object({ target: z.number() });
/** `verify` has its target in its input, and `iterate` a level below. */
const inputWithTarget = bar.or(z.object({ bar }).transform((input) => input.bar));

/** What a person wants first: what happened, what it cost, and whether to take it. */
export async function overviewOf(run: OpenRun): Promise<RunView> {
  const { records, timeline, isDriven } = run;
  const { state, saved } = await presentOf(run);
  const { manifest, ending, usage, standing, flaky } = state;
  const builtIn = builtInOf(manifest);
  // A built-in loop's result is all on the timeline, or on a page of its own.
  const hasResult = ending && !builtIn && Object.keys(ending.fields).length > 0;
  const [iterate, proving] = [savedIterate(run, saved), stepOnTrial(run)];
  return {
    ...(await runRowOf(run)),
    objective: clip(manifest.objective, MAX_TEXT_LENGTH),
    // Saving a file renames it into the folder, which changes the folder's time.
    revision: `${run.fingerprint}/${statSync(records.folder).mtimeMs}/${isDriven}`,
    reason: reasonOf({ ...run, state }),
    details: [
      endingOf(state, isDriven)?.hint,
      ...(ending?.highlights ?? []),
      flaky.size > 0 && `Flaky: ${listSome([...flaky])}`,
    ].filter((line) => typeof line === "string"),
    next: isDriven ? [] : nextCommands(state),
    pullRequest: z.url({ protocol: /^https?$/ }).safeParse(state.offer?.url).data ?? null,
    isDriven,
    takesNotes: builtIn?.takesNotes !== false && ending?.status !== "done" && !ending?.isFinal,
    unreadNotes: unreadNotes(records, run.steerings)
      .filter(({ file }) => fileOf(records, join(records.folder, "notes", file)))
      .map(({ text }) => text),
    maxRounds: state.limits.maxRounds,
    calls: state.calls,
    tokens: tokensOf(usage),
    standing: standing?.checks.total ? standing : null,
    checks: checksOf(standing),
    // The rounds of a proof are trials, and lead nowhere.
    tests: proving === null ? testsOf(timeline) : [],
    scores: proving === null ? scoresOf(timeline) : [],
    metrics: metricsOf(timeline),
    target: inputWithTarget.safeParse(manifest.input).data?.target ?? null,
    ...rolesOf(timeline),
    pages: pagesOf(timeline).length,
    findings: savedFindings(records)?.length ?? null,
    rulings: countRulings(run),
    trials: timeline.trials.length,
    hasBuilders: timeline.builders.size > 0,
    app: appOf(iterate ?? ending?.fields),
    rubric: savedRubric(records),
    skill: saved("skill.json", skillFile),
    iterate,
    requirements: requirementsOf(iterate),
    proving,
    result: hasResult ? clip(JSON.stringify(ending.fields, null, 2), MAX_TEXT_LENGTH) : null,
  };
}

function reasonOf({ state, timeline, isDriven }: OpenRun): string {
  const { waiting, rounds, openCalls } = state;
  const ending = endingOf(state, isDriven);
  if (ending) return clip(ending.reason, MAX_TEXT_LENGTH);
  if (!isDriven) return "Its process ended before it did. Nothing that it had verified is lost.";
  if (waiting) return `Waiting ${formatDuration(Math.max(0, waiting.until - Date.now()))} more: ${waiting.reason}.`;
  const roles = new Set(
    timeline.calls.filter(({ started }) => openCalls.has(started.key)).map(({ started }) => started.role),
  );
  const stage = rounds > 0 ? `In round ${rounds}` : "Starting";
  return roles.size > 0 ? `${stage}. At work: ${listSome([...roles])}.` : `${stage}.`;
}
