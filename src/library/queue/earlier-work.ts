import type { Entry, IssueNote } from "../../engine/events.ts";
import { driverOf } from "../../engine/records/lock.ts";
import { readManifest, skimJournal } from "../../engine/records/read-journal.ts";
import { Records } from "../../engine/records/records.ts";
import { hasUnappliedWork, type RunState, stateOf } from "../../engine/records/state.ts";
import { ifReadable } from "../../system/errors.ts";
import { type OpenPullRequest, openPullRequests } from "../../workspace/github/issues.ts";
import { branchFinder } from "../../workspace/inspection.ts";
import type { Project } from "../../workspace/project.ts";

export interface IssueRun {
  records: Records;
  state: RunState;
  wasConfined: boolean;
  /** How often a limit has ended it. */
  timesExhausted: number;
}

/** The runs of the issue with this URL, oldest first. */
type RunsOf = (url: string) => IssueRun[];

/** What has been done about the issues so far, here and on GitHub, as of one moment. */
export class EarlierWork {
  private constructor(
    readonly runsOf: RunsOf,
    private readonly open: OpenPullRequest[],
    private readonly hasBranch: ReturnType<typeof branchFinder>,
  ) {}

  static async find(project: Project, repository: string | undefined): Promise<EarlierWork> {
    const open = repository ? await openPullRequests(project.root, repository) : [];
    return new EarlierWork(runsByIssue(project), open, branchFinder(project));
  }

  /** Anyone's that says it closes the issue, or one of its runs', whatever that says by now. */
  openPullRequest(reference: string, runs: readonly IssueRun[]): string | undefined {
    const own = runs.map(({ state }) => state.offer?.url);
    return this.open.find(({ url, closes }) => closes.includes(reference) || own.includes(url))?.url;
  }

  /** The latest run of this very job, unless the person has thrown its work away. */
  async runOfJob({ job }: IssueNote, runs: readonly IssueRun[]): Promise<IssueRun | undefined> {
    const run = runs.findLast(({ state }) => state.manifest.issue?.job === job);
    const { branch, ending } = run?.state ?? {};
    if (!branch) return undefined;
    const wasTaken = ending?.status === "done" && !hasUnappliedWork(branch);
    return wasTaken || (await this.hasBranch(branch.origin)) ? run : undefined;
  }
}

export function runsByIssue(project: Project): RunsOf {
  const runs = Records.all(project).flatMap((records) => {
    const issue = ifReadable(() => readManifest(records.journal))?.issue;
    return issue ? { records, url: issue.url } : [];
  });
  return (url) => runs.flatMap((run) => (run.url === url && ifReadable(() => readIssueRun(run.records))) || []);
}

export function isDriven({ records }: IssueRun): boolean {
  return driverOf(records) !== undefined;
}

function readIssueRun(records: Records): IssueRun {
  const entries = [...skimJournal(records.journal)];
  const isUnconfined = (entry: Entry): boolean => "sandbox" in entry && entry.sandbox === null;
  const timesExhausted = entries.filter((one) => one.type === "run-finished" && one.status === "exhausted").length;
  return { records, state: stateOf(entries, records.run), wasConfined: !entries.some(isUnconfined), timesExhausted };
}
