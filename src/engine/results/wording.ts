import { existsSync, readFileSync } from "node:fs";
import type { Secrets } from "../../system/redact.ts";
import { clip, escaped, oneLine } from "../../system/text.ts";
import { defused } from "../../workspace/github/references.ts";
import type { Ending } from "../events.ts";
import { detailsIn, reportForReviewer } from "../views/report.ts";
import type { HeldRun } from "./locked-run.ts";

/** GitHub takes 65,536 characters. */
const MAX_BODY_LENGTH = 60_000;
const INTERRUPTED: Ending = { status: "stopped", reason: "The run was interrupted.", resumeWith: [], fields: {} };

type ToldRun = Pick<HeldRun, "records" | "state" | "entries">;

/** For one commit that holds all of these runs. The first says what the work is, and later ones have mended it. */
export function commitMessageOf(runs: readonly ToldRun[], secrets: Secrets): string {
  const parts = runs.map(({ state: { manifest, ending = INTERRUPTED } }) => {
    // Masked before it is cut, while a secret is still whole.
    const { objective, reason } = secrets.maskLogs({
      objective: manifest.issue?.title ?? manifest.objective,
      reason: ending.reason,
    });
    const [firstLine = ""] = objective.trim().split("\n");
    return {
      subject: oneLine(firstLine.replace(/^#+\s*/, ""), 72) || `pawl ${manifest.loop}`,
      outcome: `pawl ${manifest.loop}, ${ending.status}: ${oneLine(reason, 500)}`,
      trailer: `Pawl-Run: ${manifest.run}`,
    };
  });
  const paragraphs = parts.map(({ subject, outcome }, index) => `${subject}\n${index === 0 ? "\n" : ""}${outcome}`);
  const trailers = parts.map(({ trailer }) => trailer).join("\n");
  return [fitToPublish(paragraphs.join("\n\n"), runs), ...linksToIssues(runs), trailers].join("\n\n");
}

/** `pawl/accept-iso-dates-417k2` */
export function branchName(title: string, run: string): string {
  const words = title.toLowerCase().match(/[a-z\d]{1,20}/g) ?? [];
  return `pawl/${[...words.slice(0, 5), run.slice(-5)].join("-")}`;
}

/** The runs' reports, below `note`. */
export function pullRequestBody(
  runs: readonly ToldRun[],
  { uncommitted, note, secrets }: { uncommitted: string[]; note: string | undefined; secrets: Secrets },
): string {
  const reports = runs.map((run) => publicReport(run, uncommitted));
  if (note) reports[0] = `> ${note}\n\n${reports[0]}`;
  const share = Math.floor(MAX_BODY_LENGTH / runs.length);
  const text = reports.map((report) => clip(fitToPublish(secrets.maskLogs(report), runs), share)).join("\n");
  return [...linksToIssues(runs), text].join("\n\n");
}

/** Whatever a run of an issue says may be its author's words, even from the mouth of an agent. */
function fitToPublish(text: string, runs: readonly ToldRun[]): string {
  return runs.some(({ state }) => state.manifest.issue) ? defused(text) : text;
}

/** Work that is not done closes nothing. */
function linksToIssues(runs: readonly ToldRun[]): string[] {
  const links = runs.flatMap(({ state: { manifest, ending } }) =>
    manifest.issue ? `${ending?.status === "done" ? "Closes" : "Part of"} ${manifest.issue.reference}` : [],
  );
  return [...new Set(links)];
}

/** A loop's own sections quote files, so they go if one that is uncommitted is named anywhere. */
function publicReport({ records, state, entries }: ToldRun, uncommitted: string[]): string {
  const report = state.ending && existsSync(records.report) ? readFileSync(records.report, "utf8") : "";
  const isNamed = (path: string): boolean => [path, escaped(path)].some((name) => report.includes(name));
  const details = uncommitted.some(isNamed) ? "" : detailsIn(report);
  return reportForReviewer({ ...state, ending: state.ending ?? INTERRUPTED }, entries, details);
}
