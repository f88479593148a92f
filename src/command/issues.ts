import { PawlError } from "../system/errors.ts";
import { count, oneLine } from "../system/text.ts";
import { requireGh } from "../workspace/github/gh.ts";
import {
  findRepository,
  issuesLabelled,
  type ListedIssue,
  MAX_LABELLED,
  notAnIssue,
  readIssue,
} from "../workspace/github/issues.ts";
import { addressOf, hostOf, type IssueAddress } from "../workspace/github/references.ts";

const NUMBER = /^([\w.-]+\/[\w.-]+(?=#))?#?([1-9]\d{0,8})$/;
/** These say no more than that the issues beside them are to be done. */
const FILLER = /^(please|fix|resolve|solve|close|implement|address|do|work|on|this|github|issues?|and|&|)$/i;

/**
 * The issues of an objective that does nothing but name some, such as `fix #12 and #15`. None where they may be
 * another forge's, whose URLs and numbers have the same form.
 */
export async function issuesNamedBy(root: string, objective: string): Promise<string[]> {
  const words = objective.split(/[\s,]+/).map((word) => word.replace(/[.:]$/, ""));
  const names = words.filter((word) => !FILLER.test(word));
  // As in `fix 404`.
  const isMereNumber = words.length > 1 && names.some((name) => /^\d+$/.test(name)) && !/\bissues?\s/i.test(objective);
  if (isMereNumber) return [];
  const wanted = names.map((name) => addressOf(name) ?? name);
  if (wanted.some((one) => (typeof one === "string" ? !NUMBER.test(one) : one.isPullRequest))) return [];
  const areOnGitHub = (home?: string): boolean =>
    wanted.every((one) => (typeof one === "string" ? home !== undefined : isOnGitHub(one, home)));
  return areOnGitHub() || areOnGitHub(await findRepository(root).catch(() => undefined)) ? names : [];
}

/** Of an objective that says more, and may only be pointing at an example. */
export function warnOfUnreadIssue(objective: string): string[] {
  const url = objective.match(/https?:\/\/\S+\/issues\/\d+/g)?.find((one) => {
    const address = addressOf(one);
    return address && isOnGitHub(address);
  });
  return url ? [`The agents get only the address of ${url}. To have that issue resolved, give it with --issue.`] : [];
}

/**
 * Those that are named, in that order, and then those with the label. Each is there once. `known` is the project's
 * repository, if that has been found already.
 */
export async function chooseIssues(
  root: string,
  named: readonly (string | number)[],
  label: string | undefined,
  known: string | undefined,
): Promise<{ issues: ListedIssue[]; repository: string | undefined; warnings: string[] }> {
  if (label?.trim() === "") throw new PawlError("usage", "--label must not be empty.");
  const wanted = named.map(readName);
  requireGh("An issue");
  const needsRepository = label !== undefined || wanted.some(({ repository }) => !repository);
  // A URL needs no remote.
  const home =
    known ?? (await findRepository(root).catch((error) => (needsRepository ? Promise.reject(error) : undefined)));

  const issues: ListedIssue[] = [];
  for (const { name, repository = (name && home ? `${hostOf(home)}/${name}` : home) ?? "", number } of wanted) {
    if (!isOnGitHub({ repository, number }, home)) {
      const hint = "For GitHub Enterprise, run pawl in a clone from that host, or set GH_HOST.";
      throw new PawlError("usage", `${hostOf(repository)} is not known to be GitHub.`, hint);
    }
    issues.push(await readIssue(root, { repository, number }));
  }
  const labelled = label !== undefined && home ? await issuesLabelled(root, home, label.trim()) : [];
  const warnings = [
    label !== undefined && labelled.length === 0 && `No open issue in ${home} has the label "${oneLine(label)}".`,
    labelled.length >= MAX_LABELLED && `GitHub lists no more than ${count(MAX_LABELLED, "issue")} of a label.`,
  ].filter((warning) => typeof warning === "string");
  const byUrl = new Map([...issues, ...labelled].map((issue) => [issue.url, issue]));
  return { issues: [...byUrl.values()], repository: home, warnings };
}

function readName(given: string | number): { repository?: string; name?: string; number: number } {
  const name = String(given).trim();
  const [, other, number] = NUMBER.exec(name) ?? [];
  if (number) return { name: other?.toLowerCase(), number: Number(number) };
  const address = addressOf(name);
  if (address?.isPullRequest) throw notAnIssue(name);
  if (address) return address;
  const hint = "Name each with a flag of its own: --issue 12 --issue 15";
  throw new PawlError("usage", `--issue takes an issue's number or URL, and "${oneLine(name)}" is neither.`, hint);
}

/** gh would send an enterprise's token to any host that it is given. */
function isOnGitHub({ repository }: IssueAddress, home?: string): boolean {
  return ["github.com", process.env.GH_HOST?.toLowerCase(), home && hostOf(home)].includes(hostOf(repository));
}
