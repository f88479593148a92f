import { readRun } from "../../engine/records/read-run.ts";
import { branchOf } from "../../engine/results/locked-run.ts";
import { interruptible } from "../../system/run-process.ts";
import { stopSignal } from "../../system/signals.ts";
import { personsBase } from "../../workspace/chain.ts";
import { fieldsOf } from "../../workspace/git.ts";
import { diffOfRun } from "../../workspace/inspection.ts";
import { findRun, hasBranch } from "../find-run.ts";
import { formatPatch } from "../views/patch.ts";

export async function run(id: string | undefined, { stat = false, nameOnly = false, json = false }): Promise<number> {
  const records = await findRun(id, hasBranch);
  const { state } = readRun(records);
  const { origin, checkpoint } = branchOf(state);
  // In a partial clone git may have to ask a remote.
  const stop = stopSignal();
  const diff = (...options: string[]): Promise<Buffer> =>
    interruptible(stop, () => diffOfRun(records.project, origin, checkpoint, options));
  const summary = stat ? "--stat" : nameOnly ? "--name-only" : undefined;

  if (json) {
    const files = fieldsOf(await diff("--name-only", "-z", "--no-renames"));
    const patch = summary ? undefined : String(await diff("--binary"));
    const ids = { run: records.run, base: personsBase(origin).commit, commit: checkpoint };
    // JSON ends up in logs and in an agent's context.
    const { knownSecrets } = await import("../../workspace/known-secrets.ts");
    const changes = { files, patch };
    const shown = (await knownSecrets(records.project, state.manifest.config)).maskData(changes);
    console.log(JSON.stringify({ ...ids, ...shown, masked: shown !== changes }));
    return 0;
  }
  // A file or a pipe gets the exact bytes, which `git apply` takes.
  const { stdout } = process;
  const text = await diff(summary ?? (stdout.isTTY ? "--patch" : "--binary"));
  stdout.write(stdout.isTTY ? formatPatch(String(text), stdout) : text);
  if (text.length === 0) console.error(`Run ${records.run} has kept no change.`);
  return 0;
}
