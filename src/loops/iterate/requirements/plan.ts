import { oneLine } from "../../../system/text.ts";
import { withoutMentions } from "./mentions.ts";

interface Planned {
  title: string;
  description: string;
  criteria: string[];
  /** Numbers from 1. Where there is no list, it follows the one before. */
  dependsOn?: number[];
}

export const MAX_PLANNED = 40;

/** Where the requirements that are split from a prose file go. */
export function planPathOf(prosePath: string): string {
  return `${prosePath.replace(/\.(md|markdown|txt)$/i, "")}.tasks.md`;
}

/** A planner's requirements as user stories. Whatever its words are, the file reads back as just these. */
export function printPlan(prosePath: string, summary: string, requirements: readonly Planned[]): string {
  const stories = requirements.map(({ title, description, criteria, dependsOn }, index) => {
    // Only on earlier ones, which rules out a cycle.
    const needs = (dependsOn ?? [index]).filter((number) => Number.isInteger(number) && number >= 1 && number <= index);
    const boxes = criteria.map(inert).filter(Boolean);
    return [
      `## US-${index + 1}: ${inert(title)}`,
      inert(description) && `**Description:** ${inert(description)}`,
      `**Depends on:** ${needs.map((number) => `US-${number}`).join(", ") || "nothing"}`,
      (boxes.length > 0 ? boxes : [inert(title)])
        .map((box) => `- [ ] ${box.replace(/^\W*T\d+/, "Task: $&")}`)
        .join("\n"),
    ];
  });
  const head = ["# Requirements", `Split from \`${inert(prosePath)}\`, which has the detail. ${inert(summary)}`.trim()];
  return `${[...head, ...stories.flat()].filter(Boolean).join("\n\n")}\n`;
}

/** One line that reads back as neither a dependency nor a comment. */
function inert(words: string): string {
  return withoutMentions(oneLine(words, 4000)).replaceAll("<!--", "<! --");
}
