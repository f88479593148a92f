import type { z } from "zod";
import type { Outcome, Role, Run } from "../../api.ts";
import { PawlError } from "../../system/errors.ts";
import { listSome, oneLine } from "../../system/text.ts";
import { type Account, type Citation, describeSpans, faultsOfAccount, linesIn } from "./account.ts";
import prompt from "./reader.md";
import type { Source } from "./saved.ts";

type ReaderRole = Role<{ path: string; text: string; job: string }>;

/** Reads, once, a file whose layout code does not know. */
export const readerRole: ReaderRole = { name: "reader", access: "read", prompt };

interface ReadingJob<Reply> {
  source: Source;
  /** Markdown that says what to take from the file, and describes the fields of the reply that hold it. */
  job: string;
  /** With `accountFields`. */
  schema: z.ZodType<Reply>;
  citationsOf(reply: Reply): Citation[];
  /** What else code can see to be wrong with a reply, a sentence each. */
  faultsOf?(reply: Reply): string[];
  role?: ReaderRole;
}

/** The outcome is for the loop to end with. */
export type ReaderResult<Value> = { kind: "read"; value: Value } | { kind: "ambiguous"; outcome: Outcome };

/** A reader has to see all of it at once. */
const MAX_LENGTH = 200_000;

/** For before a run starts. */
export function refuseTooLongToRead({ path, text }: Source, hint: string): void {
  if (text.length <= MAX_LENGTH) return;
  throw new PawlError(
    "usage",
    `${path} has ${text.length} characters, and a reader takes at most ${MAX_LENGTH}.`,
    hint,
  );
}

/** A reply that code finds fault with goes back once, as any invalid one does. */
export async function askReader<Reply extends Account>(
  run: Run,
  key: string,
  { source, job, schema, citationsOf, faultsOf, role = readerRole }: ReadingJob<Reply>,
): Promise<ReaderResult<Reply>> {
  const checked = schema.superRefine((reply, context) => {
    if (reply.unclear.length > 0) return;
    const faults = [...faultsOfAccount(source.text, citationsOf(reply), reply), ...(faultsOf?.(reply) ?? [])];
    for (const message of faults) context.addIssue({ code: "custom", message });
  });
  const numbered = linesIn(source.text).map((line, index) => `${index + 1}| ${line}`);
  const facts = { path: oneLine(source.path), text: numbered.join("\n"), job };
  const reply = await run.ask(key, role, facts, run.origin.base, checked);
  if (reply.unclear.length === 0) return { kind: "read", value: reply };

  const questions = reply.unclear.map((entry) => `${describeSpans([entry])}: ${oneLine(entry.question, 300)}`);
  const outcome: Outcome = {
    status: "blocked",
    reason: `${source.path} is ambiguous, at ${listSome(questions)}`,
    hint: "Say in the file what is meant, and start again.",
    isFinal: true,
  };
  return { kind: "ambiguous", outcome };
}
