import { quoteFinder } from "../../judging/quote.ts";
import { describeRepro, worstFirst } from "../../ratchet/finding.ts";
import type { Secrets } from "../../system/redact.ts";
import { git } from "../../workspace/git.ts";
import type { History } from "../../workspace/history.ts";
import type { FindingView, SavedFinding } from "../views.ts";
import { idOf, screenshotsOf } from "./attachments.ts";
import type { OpenRun } from "./cache.ts";
import { historyOf } from "./history.ts";
import { quotedLines } from "./quote.ts";
import { savedFindings } from "./saved-findings.ts";

const COMMITS_SEARCHED = 40;

/** A file's text in one commit. */
interface FileVersion {
  commit: string;
  text: string;
}

/** The run's findings, the open ones first and then the worst, each with the lines around its quote. */
export async function findingsOf(run: OpenRun, secrets: Secrets): Promise<FindingView[]> {
  const findings = worstFirst(savedFindings(run.records) ?? []).sort(
    (a, b) => Number(b.state === "open") - Number(a.state === "open"),
  );
  const recent = recentCommits(run);
  const commitsFor = ({ file, line, scoring }: SavedFinding): string[] => {
    if (line === null || file.includes("\n")) return [];
    return scoring && run.timeline.commits.has(scoring.commit) ? [scoring.commit] : recent;
  };
  const names = findings.flatMap((finding) => commitsFor(finding).map((commit) => `${commit}:${finding.file}`));
  const texts = await textsOf(historyOf(run), [...new Set(names)]);
  return findings.map((finding) => {
    const versions = commitsFor(finding).map((commit) => ({
      commit,
      text: texts.get(`${commit}:${finding.file}`) ?? "",
    }));
    return {
      ...finding,
      reproStatus: describeRepro(finding),
      reproRuns: reproRunsOf(finding),
      screenshots: screenshotsOf(finding.screenshots),
      context: contextOf(finding.quote, versions, secrets),
      diff: finding.state === "fixed" && finding.change ? `fix-${finding.id}` : null,
    };
  });
}

/** Newest first. The quote of a finding that has been fixed is only in an earlier one. */
function recentCommits({ state: { branch }, timeline }: OpenRun): string[] {
  const made = [...timeline.commits].slice(-COMMITS_SEARCHED).reverse();
  return branch ? [...new Set([branch.checkpoint, ...made, branch.origin.base.commit])] : [];
}

/** The text of each `commit:path` that names one. */
async function textsOf(history: History | undefined, names: string[]): Promise<Map<string, string | undefined>> {
  if (!history || names.length === 0) return new Map();
  const check = ["cat-file", "--batch-check=%(objecttype) %(objectname)"];
  const found = await git(history.place, check, `${names.join("\n")}\n`);
  const ids = found.split("\n").map((line) => /^blob (\w+)$/.exec(line)?.[1]);
  const texts = await history.texts(ids.map((id) => (id ? { id, mode: "100644" } : undefined)));
  return new Map(names.map((name, index) => [name, texts.get(ids[index] ?? "")]));
}

function contextOf(quote: string, versions: readonly FileVersion[], secrets: Secrets): FindingView["context"] {
  for (const [index, { commit, text }] of versions.entries()) {
    // Most commits leave the file as it was.
    if (text === versions[index - 1]?.text || quoteFinder(text, secrets)(quote) === undefined) continue;
    return { commit, lines: quotedLines(text, quote, secrets) };
  }
  return null;
}

function reproRunsOf({ reproRuns }: SavedFinding): FindingView["reproRuns"] {
  return [reproRuns?.before, reproRuns?.after].flatMap((run) => (run ? { ...run, log: run.log && idOf(run.log) } : []));
}
