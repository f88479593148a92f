import { describeCost, narrate } from "../../engine/narration.ts";
import { asOfNow } from "../../engine/onlooking.ts";
import { formatDuration } from "../../system/duration.ts";
import type { ChapterView, Moment } from "../views.ts";
import { callRowOf } from "./call.ts";
import type { OpenRun } from "./shelf.ts";
import type { Chapter, Happening, Story } from "./story.ts";

const HAPPENINGS_A_PAGE = 300;

/** A chapter, or a stretch of one that is too long for a page. */
interface Part {
  chapter: Chapter;
  from: number;
}

/** One page of a run's rounds, in the words that the terminal uses. Pages count from 1. */
export function timelineOf(run: OpenRun, page: number): ChapterView[] {
  return (pagesOf(run.story)[page - 1] ?? []).map(({ chapter, from }) => {
    const { round, verdict, fromMs, toMs, usage, happenings } = chapter;
    return {
      round,
      verdict,
      time: formatDuration(
        (chapter === run.story.chapters.at(-1) ? asOfNow(run.state, run.isDriven, run.lastAt).workMs : toMs) - fromMs,
      ),
      cost: usage?.knownCostUsd ? describeCost(usage) : null,
      moments: happenings.slice(from, from + HAPPENINGS_A_PAGE).flatMap((happening) => momentOf(happening, run)),
    };
  });
}

export function pagesOf({ chapters }: Story): Part[][] {
  const pages: Part[][] = [];
  let room = 0;
  for (const chapter of chapters) {
    const size = Math.max(chapter.happenings.length, 1);
    for (let from = 0; from < size; from += HAPPENINGS_A_PAGE) {
      if (room <= 0) {
        pages.push([]);
        room = HAPPENINGS_A_PAGE;
      }
      pages.at(-1)?.push({ chapter, from });
      room -= Math.min(size - from, HAPPENINGS_A_PAGE);
    }
  }
  return pages;
}

function momentOf(happening: Happening, run: OpenRun): Moment | [] {
  if (happening.type === "call") return { kind: "call", call: callRowOf(happening, run) };
  // The first line of all is the page's own heading.
  const lines = narrate(happening).slice(happening.type === "run-started" ? 1 : 0);
  if (lines.length === 0) return [];
  const hasDiff = happening.type === "attempt" && happening.verdict !== "unchanged";
  return { kind: "lines", lines, commit: hasDiff ? happening.commit : undefined };
}
