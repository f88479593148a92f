import { fillTemplate } from "../../../system/template.ts";
import { clip } from "../../../system/text.ts";
import type { Issue } from "../../../workspace/github/issues.ts";
import { defused } from "../../../workspace/github/references.ts";
import template from "./issue.md";

/** GitHub's own limit for one text, so that no issue's is cut. */
const MAX_TEXT_LENGTH = 65_536;
/** Of all comments together. Every call pays for them. */
const MAX_COMMENTS_LENGTH = 40_000;
const HEADING_LENGTH = 50;

/** `words` are the person's own, if they have added any. */
export function objectiveOf({ number, title, url, body, comments }: Issue, words: string): string {
  // The latest have the last word.
  const kept: Issue["comments"] = [];
  let room = MAX_COMMENTS_LENGTH;
  for (const comment of comments.toReversed()) {
    const text = clip(comment.body, MAX_COMMENTS_LENGTH / 2);
    room -= text.length + HEADING_LENGTH;
    if (room < 0) break;
    kept.unshift({ ...comment, body: text });
  }
  return fillTemplate(template, {
    number,
    // The first line becomes the subject of each round's commit.
    title: JSON.stringify(defused(title)),
    url,
    text: `${title}\n\n${clip(body, MAX_TEXT_LENGTH)}`,
    comments: kept,
    leftOut: comments.length - kept.length,
    words,
  });
}
