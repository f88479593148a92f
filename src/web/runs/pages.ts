import { describeCost } from "../../engine/views/effort.ts";
import { asOfNow } from "../../engine/views/live-state.ts";
import { narrate } from "../../engine/views/narration.ts";
import { oneLine } from "../../system/text.ts";
import type { ItemView, RoundView } from "../views.ts";
import type { OpenRun } from "./cache.ts";
import { callRowOf } from "./call.ts";
import { timeOf } from "./effort.ts";
import type { Timeline, TimelineItem, TimelineRound } from "./timeline.ts";

const ITEMS_A_PAGE = 300;

/** A round, or a stretch of one that is too long for a page. */
interface PagePart {
  round: TimelineRound;
  from: number;
}

/** One page of a run's timeline, in the words that the terminal uses. Pages count from 1. */
export function pageOf(run: OpenRun, page: number): RoundView[] {
  const { timeline, state, isDriven, lastAt } = run;
  return (pagesOf(timeline)[page - 1] ?? []).map(({ round, from }) => {
    const { number, verdict, fromMs, usage, items } = round;
    const toMs = round === timeline.rounds.at(-1) ? asOfNow(state, isDriven, lastAt).workMs : round.toMs;
    return {
      number,
      verdict,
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
  const hasDiff = item.type === "attempt" && item.verdict !== "unchanged";
  return { kind: "lines", lines, commit: hasDiff ? item.commit : undefined };
}
