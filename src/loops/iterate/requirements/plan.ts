import { type Account, describeLeftOut, describeSpans, linesIn, type Span } from "../../../judging/reading/account.ts";
import { type Source, stampOf } from "../../../judging/reading/saved.ts";
import { fenced, oneLine, printable } from "../../../system/text.ts";
import { withoutMentions } from "./mentions.ts";

interface Planned extends Partial<Span> {
  title: string;
  description: string;
  criteria: string[];
  manual?: string[];
  done?: boolean;
  /** Numbers from 1. Where there is no list, it follows the one before. */
  dependsOn?: number[];
}

export interface Plan extends Pick<Account, "leftOut"> {
  summary: string;
  requirements: Planned[];
}

export const MAX_PLANNED = 200;
/** What follows the name of the source in every saved reading. */
export const AFTER_SOURCE = "`, which has the detail.";
export const PLAN_ENDING = "tasks.md";

/** A reader's requirements as user stories. Whatever its words are, the file reads back as just these. */
export function printPlan(source: Source, plan: Plan): string {
  const lines = linesIn(source.text);
  const stories = plan.requirements.map((planned, index) => {
    const { title, description, criteria, manual = [], done, dependsOn, line, lastLine } = planned;
    // Only on earlier ones, which rules out a cycle.
    const needs = (dependsOn ?? [index]).filter((number) => Number.isInteger(number) && number >= 1 && number <= index);
    const [own = [], byHand = []] = [criteria, manual].map((texts) => texts.map(inert).filter(Boolean));
    const boxes = [
      ...(own.length + byHand.length > 0 ? own : [inert(title)]),
      ...byHand.map((text) => `${text} (manual)`),
    ];
    const words = line && lastLine ? printable(lines.slice(line - 1, lastLine).join("\n")) : "";
    return [
      `## US-${index + 1}: ${inert(title)}`,
      inert(description) && `**Description:** ${inert(description)}`,
      `**Depends on:** ${needs.map((number) => `US-${number}`).join(", ") || "nothing"}`,
      boxes.map((box) => `- [${done ? "x" : " "}] ${box.replace(/^\W*(?:T\d+|step \d)/i, "Task: $&")}`).join("\n"),
      line && lastLine && `From ${describeSpans([{ line, lastLine }])}:\n\n${fenced(words)}`,
    ];
  });
  const leftOut = describeLeftOut(plan).map((entry) => `- ${inert(entry)}`);
  const head = [
    "# Requirements",
    stampOf(source),
    `Read from \`${inert(source.path)}${AFTER_SOURCE} ${inert(plan.summary).replaceAll("|", "/")}`.trim(),
  ];
  const tail = leftOut.length > 0 ? ["## Notes", "The reader left these out.", leftOut.join("\n")] : [];
  return `${[...head, ...stories.flat(), ...tail].filter(Boolean).join("\n\n")}\n`;
}

/** One line that reads back as neither a dependency nor a comment. */
function inert(words: string): string {
  return withoutMentions(oneLine(words, 4000)).replaceAll("<!--", "<! --");
}
