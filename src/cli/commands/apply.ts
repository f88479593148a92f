import { readRun } from "../../engine/records/read-run.ts";
import { Records } from "../../engine/records/records.ts";
import { applyRun } from "../../engine/results/apply.ts";
import { branchOf } from "../../engine/results/locked-run.ts";
import type { PublishOptions, PublishResult } from "../../engine/results/publish.ts";
import { Receipts } from "../../engine/results/receipts.ts";
import { undoApply } from "../../engine/results/undo.ts";
import { statusOf } from "../../engine/views/result.ts";
import { PawlError } from "../../system/errors.ts";
import { interruptible } from "../../system/run-process.ts";
import { stopSignal } from "../../system/signals.ts";
import { printable } from "../../system/text.ts";
import { personsBase } from "../../workspace/chain.ts";
import { findRun, hasBranch } from "../find-run.ts";
import { describeApplied, describeConflict, describeRefusal, describeUndo } from "../views/application.ts";

interface ApplyFlags extends PublishOptions {
  undo?: boolean;
  sandbox?: boolean;
  json?: boolean;
}

const RUN_ID = /^\d{8}-\d{6}-\w{5}$/;

export async function run(id: string | undefined, flags: ApplyFlags): Promise<number> {
  // In `pawl apply --branch RUN`, the word is the run's id and no name.
  if (id === undefined && typeof flags.branch === "string" && RUN_ID.test(flags.branch)) {
    return run(flags.branch, { ...flags, branch: true });
  }
  if (flags.message?.trim() === "") throw new PawlError("usage", "--message must not be empty.");
  const records = await findRun(id, hasBranch);
  if (flags.undo) return undo(id === undefined ? (lastApplied(records) ?? records) : records, flags);

  const commits = flags.squash || flags.pr || flags.branch !== undefined;
  const signal = stopSignal();
  const result: PublishResult = await interruptible(signal, () =>
    commits ? publish(records, flags, signal) : applyRun(records),
  );
  const { state } = readRun(records);
  const branch = branchOf(state);
  const status = statusOf(state, false);

  if (flags.json) console.log(JSON.stringify({ run: records.run, status, ...result }));
  else if (result.refused) console.error(describeRefusal(result));
  else if (result.conflicts.length > 0) console.error(describeConflict(result, branch));
  else if (branch.checkpoint === personsBase(branch.origin).commit) {
    console.log(`Run ${records.run} has kept no change, so there is nothing to apply.`);
    if (id === undefined) console.log("`pawl runs` shows which runs have changes, and `pawl apply RUN` takes them.");
  } else if (result.changed.length === 0) {
    console.log(`Your ${commits ? "commits" : "files"} already hold all that run ${records.run} changed.`);
    if (flags.branch || flags.pr) console.log("So no branch was made. `gh pr create` opens a pull request for yours.");
  } else console.log(describeApplied(result, records.run));

  const isFailure = result.refused !== undefined || result.conflicts.length > 0;
  const warning = `The run was not done: it is ${status}, and this is its best checkpoint.`;
  if (status !== "done" && !isFailure) console[flags.json ? "error" : "log"](warning);
  return isFailure ? 1 : 0;
}

/** Loaded here, as only a commit needs the config, the checks and the sandbox. */
async function publish(records: Records, flags: ApplyFlags, signal: AbortSignal): Promise<PublishResult> {
  const tell = (text: string): void => console.error(printable(text));
  const overrides = flags.sandbox === false ? { sandbox: false } : undefined;
  return (await import("../../library/publication.ts")).publish(records, flags, { signal, tell, overrides });
}

async function undo(records: Records, { json }: ApplyFlags): Promise<number> {
  const result = await interruptible(stopSignal(), () => undoApply(records));
  const isConflict = result.conflicts.length > 0;
  const status = statusOf(readRun(records).state, false);
  if (json) console.log(JSON.stringify({ run: records.run, status, ...result }));
  else console[isConflict ? "error" : "log"](describeUndo(result, records.run));
  return isConflict ? 1 : 0;
}

/** Of the project's runs, which need not be the newest. */
function lastApplied({ project }: Records): Records | undefined {
  return Records.all(project)
    .flatMap((records) => new Receipts(records).all().map(({ time }) => ({ records, time })))
    .sort((one, other) => one.time - other.time)
    .at(-1)?.records;
}
