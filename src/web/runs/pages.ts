import type { Entry } from "../../engine/events.ts";
import { describeCost } from "../../engine/views/effort.ts";
import { asOfNow } from "../../engine/views/live-state.ts";
import { type Line, narrate } from "../../engine/views/narration.ts";
import { oneLine } from "../../system/text.ts";
import type { ItemView, LinesView, RoundView } from "../views.ts";
import { checksOf, screenshotsOf } from "./attachments.ts";
import type { OpenRun } from "./cache.ts";
import { callRowOf } from "./call.ts";
import { timeOf } from "./effort.ts";
import { commitsOnBranch } from "./history.ts";
import { editName } from "./rulings.ts";
import type { Timeline, TimelineItem, TimelineRound } from "./timeline.ts";
import { resultOfTrial } from "./trials.ts";

const ITEMS_A_PAGE = 300;

/** A round, or a stretch of one that is too long for a page. */
interface PagePart {
  round: TimelineRound;
  from: number;
}

/** One page of a run's timeline, in the words that the terminal uses. Pages count from 1. */
export async function pageOf(run: OpenRun, page: number): Promise<RoundView[]> {
  const { timeline, state, isDriven, lastAt } = run;
  const parts = pagesOf(timeline)[page - 1] ?? [];
  const onBranch = parts.some(({ round }) => round.verdict === "built")
    ? await commitsOnBranch(run)
    : new Set<string>();
  return parts.map(({ round, from }) => {
    const { number, fromMs, usage, items } = round;
    const toMs = round === timeline.rounds.at(-1) ? asOfNow(state, isDriven, lastAt).workMs : round.toMs;
    return {
      number,
      verdict: verdictOf(round, onBranch),
      time: timeOf(toMs - fromMs),
      cost: usage.knownCostUsd > 0 ? describeCost(usage) : null,
      items: items.slice(from, from + ITEMS_A_PAGE).flatMap((item) => viewOf(item, run)),
    };
  });
}

export function pagesOf({ rounds }: Timeline): PagePart[][] {
  const pages: PagePart[][] = [];
  let room = 0;
  for (const round of rounds) {
    const size = Math.max(round.items.length, 1);
    for (let from = 0; from < size; from += ITEMS_A_PAGE) {
      if (room <= 0) {
        pages.push([]);
        room = ITEMS_A_PAGE;
      }
      pages.at(-1)?.push({ round, from });
      room -= Math.min(size - from, ITEMS_A_PAGE);
    }
  }
  return pages;
}

/** A draft that was not taken in its own round reaches the branch all the same if a later one builds on it. */
function verdictOf({ verdict, trial, items }: TimelineRound, onBranch: Set<string>): RoundView["verdict"] {
  if (trial) return resultOfTrial(trial.score);
  const hasArrived = (item: TimelineItem): boolean =>
    item.type === "attempt" && item.verdict === "kept" && onBranch.has(item.commit);
  return verdict === "built" && items.some(hasArrived) ? "kept" : verdict;
}

function viewOf(item: TimelineItem, run: OpenRun): ItemView | [] {
  if (item.type === "call") return { kind: "call", call: callRowOf(item, run) };
  // The last ending heads the page. An earlier one says why there was a resume.
  if (item.type === "run-finished" && item !== run.state.ending) {
    return {
      kind: "lines",
      lines: [{ tone: "warning", text: oneLine(`Ended as ${item.status}: ${item.reason}`, 600) }],
    };
  }
  // The first line of all is the page's own heading.
  const lines = narrate(item).slice(item.type === "run-started" ? 1 : 0);
  if (lines.length === 0) return [];
  return { kind: "lines", lines, ...evidenceOf(item, lines, run) };
}

function evidenceOf(entry: Entry, lines: Line[], { timeline }: OpenRun): Partial<LinesView> {
  if (entry.type === "notice") return entry.screenshots ? { screenshots: screenshotsOf(entry.screenshots) } : {};
  if (entry.type === "builders") return { buildersOfRound: entry.round };
  if (entry.type === "baseline") return { checks: checksOf(entry.standing) };
  const attempt = entry.type === "attempt" && timeline.attempts.find((one) => one.entry === entry);
  if (!attempt) return {};
  return {
    lines: lines.map((line) => ({ ...line, diff: line.file && editName(attempt, line.file) })),
    checks: checksOf(entry.standing),
    diff: entry.verdict === "unchanged" ? undefined : entry.commit,
  };
}
