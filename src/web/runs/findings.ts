import { z } from "zod";
import { claimSchema, worstFirst } from "../../evidence/finding.ts";
import { locateQuote } from "../../evidence/quote.ts";
import { clip } from "../../system/text.ts";
import { git } from "../../workspace/git.ts";
import type { History } from "../../workspace/history.ts";
import type { FindingView } from "../views.ts";
import type { OpenRun } from "./cache.ts";
import { historyOf } from "./diff.ts";
import { savedBy } from "./files.ts";

const LINES_AROUND = 3;
const MAX_LINE_LENGTH = 1000;
const COMMITS_SEARCHED = 40;

const finding = claimSchema.extend({
  id: z.string(),
  critic: z.string(),
  critics: z.array(z.string()),
  line: z.number().nullable(),
  state: z.enum(["open", "fixed", "rejected", "deferred", "unverified"]),
  returns: z.number(),
  echoes: z.array(z.object({ critic: z.string(), title: z.string(), fix: z.string() })),
  ruling: z.object({ action: z.enum(["fix", "reject", "defer"]), reason: z.string() }).optional(),
  opinions: z
    .array(z.object({ critic: z.string(), stance: z.enum(["support", "dispute"]), reason: z.string() }))
    .optional(),
});
const findingsFile = z.object({ findings: z.array(finding) });

type Finding = z.output<typeof finding>;

/** A file's text in one commit. */
interface Version {
  commit: string;
  text: string;
}

/** The run's findings, the open ones first and then the worst, each with the lines around its quote. */
export async function findingsOf(run: OpenRun): Promise<FindingView[]> {
  const findings = worstFirst(savedFindings(run) ?? []).sort(
    (a, b) => Number(b.state === "open") - Number(a.state === "open"),
  );
  const files = [...new Set(findings.filter(({ line }) => line !== null).map(({ file }) => file))];
  const history = historyOf(run);
  const versions = history && files.length > 0 ? await versionsOf(history, commitsOf(run), files) : undefined;
  return findings.map((one) => ({ ...one, context: contextOf(one, versions?.get(one.file) ?? []) }));
}

export function savedFindings({ records }: OpenRun): Finding[] | null {
  return savedBy(records, "findings.json", findingsFile)?.findings ?? null;
}

/** Newest first. The quote of a finding that has been fixed is only in an earlier one. */
function commitsOf({ state: { branch }, timeline }: OpenRun): string[] {
  const made = [...timeline.commits].slice(-COMMITS_SEARCHED).reverse();
  return branch ? [...new Set([branch.checkpoint, ...made, branch.origin.base.commit])] : [];
}

/** Each file's distinct texts, in the order of the commits. */
async function versionsOf(history: History, commits: string[], files: string[]): Promise<Map<string, Version[]>> {
  const wanted = files
    .filter((file) => !file.includes("\n"))
    .flatMap((file) => commits.map((commit) => ({ file, commit })));
  const names = wanted.map(({ file, commit }) => `${commit}:${file}\n`).join("");
  const found = await git(history.place, ["cat-file", "--batch-check=%(objecttype) %(objectname)"], names);
  const ids = found.split("\n").map((line) => /^blob (\w+)$/.exec(line)?.[1]);
  const texts = await history.texts(ids.map((id) => (id ? { id, mode: "100644" } : undefined)));

  const versions = new Map(files.map((file): [string, Version[]] => [file, []]));
  for (const [index, { file, commit }] of wanted.entries()) {
    const [text, known] = [texts.get(ids[index] ?? ""), versions.get(file)];
    if (text !== undefined && !known?.some((version) => version.text === text)) known?.push({ commit, text });
  }
  return versions;
}

function contextOf({ quote, line }: Finding, versions: readonly Version[]): FindingView["context"] {
  for (const { commit, text } of line === null ? [] : versions) {
    const start = locateQuote(text, quote);
    if (start === undefined) continue;
    const quoted = { from: start, to: start + quote.trim().split("\n").length - 1 };
    const firstLine = Math.max(start - LINES_AROUND, 1);
    const lines = text
      .trimEnd()
      .split(/\r\n?|\n/)
      .slice(firstLine - 1, quoted.to + LINES_AROUND);
    const short = lines.map((whole) => clip(whole, MAX_LINE_LENGTH).replaceAll("\n", " "));
    return { commit, text: short.join("\n"), firstLine, quoted };
  }
  return null;
}
