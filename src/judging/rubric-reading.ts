import { Document } from "yaml";
import { z } from "zod";
import type { Run } from "../api.ts";
import { PawlError } from "../system/errors.ts";
import { listSome, oneLine } from "../system/text.ts";
import { describeLeftOut, describeSpans } from "./reading/account.ts";
import { askReader, type ReaderResult } from "./reading/reader.ts";
import { type Source, stampTextOf, writeReadingTask } from "./reading/saved.ts";
import { type Criterion, parseRubric } from "./rubric.ts";
import { describeRubric, type RubricOrigin } from "./rubric-file.ts";
import job from "./rubric-reading.md";
import { faultsOfReply, hasPoints, type Reply, replySchema } from "./rubric-reply.ts";

const KEPT_FILE = "rubric.json";
const keptFile = z.object({ text: z.string() });
const MAX_TEXT = 4000;

/** Tells the person what the rubric is, and first has it read if it needs a reader. */
export async function settleRubric(
  run: Run,
  rubric: Criterion[],
  { notes, unread }: RubricOrigin = { notes: [] },
): Promise<ReaderResult<Criterion[]>> {
  for (const [index, { level, text }] of notes.entries()) run.tell(`rubric/${index}`, level, text);
  if (!unread) return { kind: "read", value: rubric };
  const { source, savedPath } = unread;
  // The scores from before a restart are of the reading from before it.
  let text = (await run.saved(KEPT_FILE, keptFile))?.text;
  if (text === undefined) {
    const read = await askReader(run, "rubric/read", {
      source,
      job,
      schema: replySchema,
      citationsOf: ({ criteria, sums }) => [...criteria, ...sums],
      faultsOf: (reply) => [...faultsOfReply(source, reply), ...faultsOfPrinted(source, reply)],
    });
    if (read.kind !== "read") return read;
    text = printReading(source, read.value);
    await run.step("rubric/write", writeReadingTask, { path: savedPath, text });
    const leftOut = listSome(describeLeftOut(read.value), 20);
    const made = `The reader has put it into ${savedPath}, for you to edit.`;
    run.tell("rubric/saved", "info", leftOut ? `${made} It left out ${leftOut}` : made);
  }
  run.save(KEPT_FILE, `${JSON.stringify({ version: 1, text })}\n`);
  const read = parseRubric(text, savedPath);
  run.tell("rubric/count", "info", describeRubric(source.path, read));
  return { kind: "read", value: read.criteria };
}

/** What is saved has to open again. */
function faultsOfPrinted(source: Source, reply: Reply): string[] {
  try {
    return parseRubric(printReading(source, reply), "reading.yaml").doubts.map(({ what }) => `It has ${what}.`);
  } catch (error) {
    if (error instanceof PawlError) return [`As a rubric it is refused: ${error.message}`];
    throw error;
  }
}

/** YAML, in which no words of a criterion can be taken for a note. */
function printReading(source: Source, reply: Reply): string {
  const document = new Document();
  const earning = reply.criteria.filter(({ kind }) => kind === "criterion");
  const hasCosts = reply.criteria.some(({ kind, points }) => kind === "penalty" && points);
  const unstated = (kind: string): number | undefined => {
    if (kind === "bonus" || kind === "manual") return undefined;
    // Criteria without points share the 100 that penalties are taken from.
    if (hasCosts && !hasPoints(reply) && kind === "criterion") return Number((100 / earning.length).toPrecision(4));
    return hasCosts || hasPoints(reply) ? 0 : undefined;
  };
  const criteria = reply.criteria.map(({ text, kind, points, required, partly, no, ...span }) => {
    const node = document.createNode({
      text: oneLine(text, MAX_TEXT),
      kind: kind === "criterion" ? undefined : kind,
      weight: points ?? unstated(kind),
      required: required || undefined,
      partly: oneLine(partly, MAX_TEXT) || undefined,
      no: oneLine(no, MAX_TEXT) || undefined,
    });
    node.commentBefore = ` ${describeSpans([span])}`;
    return node;
  });
  document.contents = document.createNode({ criteria });
  const leftOut = describeLeftOut(reply).map((entry) => `# Left out, ${entry}\n`);
  return `# ${stampTextOf(source)}\n${leftOut.join("")}${document.toString({ lineWidth: 0 })}`;
}
