import { BULLET } from "../../../system/bullets.ts";
import { PawlError } from "../../../system/errors.ts";
import { oneLine, printable, withPlainSpaces } from "../../../system/text.ts";
import { refuseNewer } from "../../../system/version.ts";

export interface Step {
  name: string;
  /** An instruction is for the builder to follow. A command is for pawl to run. */
  kind: "instruction" | "command";
  text: string;
  /** Its lines as the person wrote them, which pawl keeps. */
  typed?: string;
}

/** `workflow.md`: a list of steps, and whatever the person has written around it. */
export interface WorkflowDocument {
  head: string;
  steps: Step[];
  tail: string;
}

export const MAX_STEPS = 12;

const FORMAT = 1;
const NUMBERED = /^( {0,3})\d+[.)]\s*(?=[^\s\d])/;
const BULLETED = new RegExp(String.raw`^( {0,3})${BULLET}\s*(?=\S)`);
const COMMENT = /<!--.*?(?:-->|$)/gs;
const CODE_BLOCK = /^```.*?^```/gms;
const NAMED = /^\*\*([^*\n]{1,40}?)(?:[:.]\*\*|\*\*\s*[:.–—-])\s+(?=\S)/;
/** "Run: the tests, and read them" is a sentence, so with a capital it takes backticks to make a command. */
const COMMAND = /^(?:`\$ (.+)`|(?:\$|run:|Run:|RUN:) +`(.+)`|(?:\$|run:) +(.+))$/;
/** pawl's own line under a step. */
const TRIAL_NOTE = /^\s*> on trial\b/;

export function parseDocument(path: string, text: string): WorkflowDocument {
  refuseNewer(path, /pawl workflow, format (\d+)/.exec(text)?.[1], FORMAT);
  const plain = printable(text);
  const lines = plain.split("\n");
  const blank = (found: string): string => found.replace(/[^\n]/g, " ");
  const visible = plain.replace(CODE_BLOCK, blank).replace(COMMENT, blank).split("\n");
  const marker = visible.some((line) => NUMBERED.test(line)) ? NUMBERED : BULLETED;
  const indents = visible.map((line) => marker.exec(line)?.[1]?.length ?? Infinity);
  const listIndent = indents.find(Number.isFinite) ?? 0;
  const starts = indents.flatMap((indent, index) => (indent <= listIndent + 1 ? index : []));

  const last = starts.at(-1);
  if (last === undefined) {
    throw new PawlError(
      "usage",
      `${path} lists no steps.`,
      "Write a numbered list, or delete the file to start afresh.",
    );
  }
  if (starts.length > MAX_STEPS) {
    const message = `${path}:${(starts[MAX_STEPS] ?? 0) + 1}: a workflow has at most ${MAX_STEPS} steps.`;
    throw new PawlError("usage", message, "Every builder reads all of them, so join or remove some.");
  }
  const afterList = lines.findIndex((line, index) => index > last && /^\S/.test(line) && !lines[index - 1]?.trim());
  const end = afterList < 0 ? lines.length : afterList;

  const steps: Step[] = [];
  for (const [index, start] of starts.entries()) {
    const own = lines.slice(start, starts[index + 1] ?? end).filter((line) => !TRIAL_NOTE.test(line));
    const step = stepOf(own.join("\n").replace(marker, "").trimEnd());
    steps.push({ ...step, name: unusedName(step.name, steps) });
  }
  return { head: lines.slice(0, starts[0]).join("\n").trim(), steps, tail: lines.slice(end).join("\n").trim() };
}

/** `problemOf` gives what a step on trial is meant to remove. */
export function printDocument(
  { head, steps, tail }: WorkflowDocument,
  problemOf: (step: Step) => string | undefined,
): string {
  const items = steps.map((step, index) => {
    const number = `${index + 1}. `;
    const text = step.typed ?? `**${step.name}**: ${step.kind === "command" ? `\`$ ${step.text}\`` : step.text}`;
    const problem = problemOf(step);
    return number + text + (problem ? `\n${" ".repeat(number.length)}> on trial, against: ${problem}` : "");
  });
  return `${[head, items.join("\n"), tail].filter(Boolean).join("\n\n")}\n`;
}

/** By its name or its number. */
export function findStep(steps: readonly Step[], wanted: string): Step | undefined {
  return steps.find(({ name }) => name === nameFrom(wanted)) ?? steps[Number(wanted) - 1];
}

/** The first words, as something that can be typed after `--prove`. */
export function nameFrom(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]{1,20}/gu) ?? ["step"]).slice(0, 4).join("-");
}

export function unusedName(wanted: string, steps: readonly Step[]): string {
  let name = wanted;
  for (let number = 2; steps.some((step) => step.name === name); number++) name = `${wanted}-${number}`;
  return name;
}

/** An agent's words as one line of the file, which cannot read back as a command, a comment or another step. */
export function asInstruction(text: string, maxLength: number): string {
  const line = oneLine(text, maxLength).replaceAll("<!--", "<! --");
  return COMMAND.test(line) ? `Run this yourself: ${line}` : line;
}

function stepOf(typed: string): Step {
  const words = withPlainSpaces(typed).replace(COMMENT, "").replace(/^#.*/gm, "").trim();
  const [label = "", ownName] = NAMED.exec(words) ?? [];
  const body = words.slice(label.length);
  const command = COMMAND.exec(body.split("\n")[0]?.trim() ?? "")
    ?.slice(1)
    .find(Boolean);
  const text = command ?? body.replace(/\s+/g, " ");
  // "Plan: think first" and "Plan - think first" are both the step `plan`.
  const lead = command ? undefined : /^([^:–—]{1,30}?)(?::| [–—-]) /.exec(text)?.[1];
  return { name: nameFrom(ownName ?? lead ?? text), kind: command ? "command" : "instruction", text, typed };
}
