import { sep } from "node:path";
import type { Skill } from "../source/skill.ts";

const MARK = "<!-- pawl:lessons -->";
/** With the line end before it, so that taking it out undoes `withPointer` to the byte. */
const LINE = new RegExp(`\\r?\\n${MARK}[^\\r\\n]*`, "g");

/** The instructions with the one line that points an agent to the lessons. Every other byte stays. */
export function withPointer(instructions: Buffer, { learningFile, isWorkflow, folder }: Skill): Buffer {
  if (hasPointer(instructions)) return instructions;
  const text = instructions.toString("latin1");
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  // A workflow reaches the agent as a prompt, with no word of where its file is.
  const where = isWorkflow
    ? `\`${[...tailOf(folder), learningFile].join("/")}\``
    : `[${learningFile}](${learningFile})`;
  const line = `${MARK} What has and has not helped in measured trials is under "Lessons" in ${where}.`;
  const end = text.length - (/\r?\n$/.exec(text)?.[0].length ?? 0);
  return Buffer.concat([instructions.subarray(0, end), Buffer.from(lineEnd + line), instructions.subarray(end)]);
}

export function withoutPointer(instructions: Buffer): Buffer {
  return Buffer.from(instructions.toString("latin1").replace(LINE, ""), "latin1");
}

export function hasPointer(instructions: Buffer): boolean {
  return instructions.includes(`\n${MARK}`);
}

/** As much of a path as is the same on every machine: from a folder such as `.agents`, or else its last part. */
function tailOf(folder: string): string[] {
  const parts = folder.split(sep);
  return parts.slice(parts.findLastIndex((part) => part.startsWith(".")));
}
