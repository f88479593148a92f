import { existsSync, readFileSync } from "node:fs";
import type { Secrets } from "../../system/redact.ts";
import { clip, escaped, oneLine } from "../../system/text.ts";
import type { Ending } from "../events.ts";
import type { RunState } from "../records/state.ts";
import { reportOf } from "../views/report.ts";
import type { HeldRun } from "./locked-run.ts";

/** GitHub takes 65,536 characters. */
const MAX_BODY_LENGTH = 60_000;
const INTERRUPTED: Ending = { status: "stopped", reason: "The run was interrupted.", resumeWith: [], fields: {} };

/** For one commit that holds all of a run. */
export function commitMessageOf({ manifest, ending = INTERRUPTED }: RunState, secrets: Secrets): string {
  // Masked before it is cut, while a secret is still whole.
  const { objective, reason } = secrets.maskLogs({ objective: manifest.objective, reason: ending.reason });
  const [firstLine = ""] = objective.trim().split("\n");
  const subject = oneLine(firstLine.replace(/^#+\s*/, ""), 72) || `pawl ${manifest.loop}`;
  return `${subject}\n\npawl ${manifest.loop}, ${ending.status}: ${oneLine(reason, 500)}\n\nPawl-Run: ${manifest.run}`;
}

/** `pawl/accept-iso-dates-417k2` */
export function branchName(title: string, run: string): string {
  const words = title.toLowerCase().match(/[a-z\d]{1,20}/g) ?? [];
  return `pawl/${[...words.slice(0, 5), run.slice(-5)].join("-")}`;
}

/** The report, below `note`. A loop's own sections quote files, so they go if one that is uncommitted is named anywhere. */
export function pullRequestBody(
  { records, state, entries }: HeldRun,
  { uncommitted, note, secrets }: { uncommitted: string[]; note: string | undefined; secrets: Secrets },
): string {
  const report = state.ending && existsSync(records.report) ? readFileSync(records.report, "utf8") : undefined;
  const isNamed = (path: string): boolean => [path, escaped(path)].some((name) => report?.includes(name));
  const { branch, ending = INTERRUPTED } = state;
  const asItEnded = { ...state, ending, branch: branch && { ...branch, applied: undefined, branched: undefined } };
  const body = report === undefined || uncommitted.some(isNamed) ? reportOf(asItEnded, entries, "") : report;
  return clip(secrets.maskLogs(note ? `> ${note}\n\n${body}` : body), MAX_BODY_LENGTH);
}
