import { z } from "zod";
import type { Outcome, Ratchet, Run } from "../../api.ts";
import { accountFields, citationFields, describeLeftOut, structureIn } from "../../judging/reading/account.ts";
import { askReader, type ReaderResult, readerRole } from "../../judging/reading/reader.ts";
import { commitReadingTask, writeReadingTask } from "../../judging/reading/saved.ts";
import { shellWord } from "../../system/shell.ts";
import { count, listSome, oneLine } from "../../system/text.ts";
import type { PlanInput } from "./input.ts";
import job from "./reading.md";
import { rowOf } from "./report.ts";
import { MAX_PLANNED, printPlan } from "./requirements/plan.ts";
import { readRequirements } from "./requirements/read.ts";
import { describeDoubts } from "./requirements/remainder.ts";
import type { TaskSource } from "./requirements/requirement.ts";
import type { IterateFields } from "./result.ts";

export const taskReaderRole: typeof readerRole = { ...readerRole, formerName: "planner" };

const planned = z.object({
  title: z.string().trim().min(1),
  description: z.string().default(""),
  criteria: z.array(z.string()).default([]),
  manual: z.array(z.string()).default([]),
  done: z.boolean().default(false),
  dependsOn: z.array(z.number()).optional(),
  ...z.object(citationFields).partial().shape,
});
const schema = z.object({
  summary: z.string().default(""),
  requirements: z.array(planned).max(MAX_PLANNED),
  ...accountFields,
});

/** Has a file read into user stories, and makes those the run's first commit. */
export async function readOnBranch(
  run: Run,
  ratchet: Ratchet,
  source: TaskSource,
  path: string,
): Promise<ReaderResult<TaskSource>> {
  const read = await readIntoStories(run, source, path);
  if (read.kind !== "read") return read;
  const input = { reading: read.value, parent: ratchet.checkpoint, message: "List the requirements" };
  await ratchet.seal("plan", await run.step("plan/commit", commitReadingTask, input));
  return read;
}

/** For a dry run: the task file goes among the person's own, for them to edit, and the next run builds just that. */
export async function readOnly(run: Run, { prd, planPath, named }: PlanInput): Promise<Outcome> {
  run.fields = { requirements: [] } satisfies IterateFields;
  const read = await readIntoStories(run, prd, planPath);
  if (read.kind !== "read") return read.outcome;
  await run.step("plan/write", writeReadingTask, read.value);
  const { requirements } = readRequirements(read.value);
  run.fields = {
    prd: planPath,
    requirements: requirements.map((requirement) => rowOf(requirement)),
  } satisfies IterateFields;
  run.highlights = requirements.map(({ id, title, done }) => oneLine(`${id}  ${done ? "(done) " : ""}${title}`, 120));
  const next = [{ command: `pawl iterate all${named ? ` --prd ${shellWord(named)}` : ""}`, purpose: "build them" }];
  return { status: "done", reason: `The requirements are in ${planPath}, for you to edit. Nothing was built.`, next };
}

async function readIntoStories(run: Run, source: TaskSource, path: string): Promise<ReaderResult<TaskSource>> {
  const { doubts } = readRequirements(source);
  const why = doubts.length > 0 ? `pawl cannot place ${describeDoubts(doubts)}` : "it has no layout that pawl knows";
  run.tell("plan/why", "info", `${source.path} goes to the reader: ${why}.`);
  // What is split from a mere idea has no line of its own.
  const isIdea = structureIn(source.text).length === 0;
  const read = await askReader(run, "plan/split", {
    source,
    job,
    schema,
    role: taskReaderRole,
    citationsOf: ({ requirements }) =>
      requirements.flatMap(({ line, lastLine, quote = "" }) =>
        line ? { line, lastLine: lastLine ?? line, quote } : [],
      ),
    faultsOf: ({ requirements }) =>
      requirements.length === 0
        ? ["It gives no requirement."]
        : requirements.flatMap(({ title, line }) => (line || isIdea ? [] : `"${oneLine(title, 60)}" names no line.`)),
  });
  if (read.kind !== "read") return read;

  const leftOut = listSome(describeLeftOut(read.value), 20);
  const made = `The reader made ${count(read.value.requirements.length, "requirement")} of ${source.path}, in ${path}.`;
  run.tell("plan", "info", leftOut ? `${made} It left out ${leftOut}` : made);
  return { kind: "read", value: { path, text: printPlan(source, read.value) } };
}
