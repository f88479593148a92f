import { z } from "zod";
import { messageOf, PawlError } from "../../system/errors.ts";
import { oneLine } from "../../system/text.ts";
import { ghJson } from "./gh.ts";
import { addressOf, type IssueAddress, issuesClosedBy } from "./references.ts";
import { visibleCharacters, visibleText } from "./visible-text.ts";

export interface ListedIssue extends IssueAddress {
  url: string;
  /** One line. */
  title: string;
}

/** As its page shows it. */
export interface Issue extends ListedIssue {
  isOpen: boolean;
  body: string;
  /** Of its author and the repository's collaborators, oldest first. */
  comments: { author: string; isCollaborator: boolean; body: string }[];
}

export interface OpenPullRequest {
  url: string;
  /** As `referenceTo` names them. */
  closes: string[];
}

/** gh lists by label through GitHub's search, which gives no more. */
export const MAX_LABELLED = 1000;
const MAX_PULL_REQUESTS = 10_000;
const MAX_TITLE_LENGTH = 256;
/** `CONTRIBUTOR` is anyone who has once had a commit merged. */
const COLLABORATORS = ["OWNER", "MEMBER", "COLLABORATOR"];

/** An account that is deleted has no login. */
const author = z.object({ login: z.string().optional() }).nullish();
const comment = z.object({ author, authorAssociation: z.string(), body: z.string(), isMinimized: z.boolean() });
const repository = z.object({ url: z.url() });
const listed = z.object({ url: z.string(), title: z.string() });
const labelled = listed.extend({ labels: z.array(z.object({ name: z.string() })) });
const viewed = listed.extend({ state: z.string(), body: z.string(), author, comments: z.array(comment) });
const pullRequest = z.object({ url: z.string(), body: z.string() });

/** The one that is named, else the one that gh takes for this folder. It also proves the login. */
export async function findRepository(root: string, named?: string): Promise<string> {
  const { url } = await ghJson(root, ["repo", "view", ...(named ? [named] : [])], repository, repository);
  const { hostname, pathname } = new URL(url);
  return `${hostname}${pathname}`.toLowerCase();
}

/** With all its comments, which gh fetches page by page. */
export async function readIssue(root: string, { repository, number }: IssueAddress): Promise<Issue> {
  const view = ["issue", "view", `${number}`, "--repo", repository];
  const found = await ghJson(root, view, viewed, viewed).catch((error: unknown) => {
    if (!/Could not resolve to an? |has disabled issues/.test(messageOf(error))) throw error;
    throw new PawlError("usage", `There is no issue ${number} in ${repository}.`, oneLine(messageOf(error), 500));
  });
  const comments = found.comments.flatMap(({ author, authorAssociation, body, isMinimized }) => {
    const isCollaborator = COLLABORATORS.includes(authorAssociation);
    const login = author?.login ?? "";
    if (isMinimized || !(isCollaborator || (login !== "" && login === found.author?.login))) return [];
    return { author: oneLine(login), isCollaborator, body: visibleText(body) };
  });
  return {
    ...listedOf(found),
    isOpen: found.state === "OPEN",
    body: visibleText(found.body),
    comments: comments.filter(({ body }) => body !== ""),
  };
}

/** The open ones, oldest first. */
export async function issuesLabelled(root: string, repository: string, label: string): Promise<ListedIssue[]> {
  // gh's `--label` splits a name at its commas, and cannot read a quote.
  const filter = /[,"]/.test(label) ? ["--search", `label:${JSON.stringify(label)}`] : ["--label", label];
  const list = ["issue", "list", "--repo", repository, ...filter, "--limit", `${MAX_LABELLED}`];
  return (
    (await ghJson(root, list, labelled, z.array(labelled)))
      // The search lags behind a label that has been taken off.
      .filter(({ labels }) => labels.some(({ name }) => name.toLowerCase() === label.toLowerCase()))
      .map(listedOf)
      .sort((one, other) => one.number - other.number)
  );
}

/** By their bodies, as GitHub itself links an issue only to a pull request into the default branch. */
export async function openPullRequests(root: string, repository: string): Promise<OpenPullRequest[]> {
  const list = ["pr", "list", "--repo", repository, "--limit", `${MAX_PULL_REQUESTS}`];
  const found = await ghJson(root, list, pullRequest, z.array(pullRequest));
  return found.map(({ url, body }) => ({ url, closes: issuesClosedBy(body, repository) }));
}

/** By its URL, which follows a repository that has been renamed. */
function listedOf({ url, title }: z.output<typeof listed>): ListedIssue {
  const address = addressOf(url);
  if (!address) throw new PawlError("surroundings", `gh gave ${oneLine(url)} as the address of an issue.`);
  // gh answers for a pull request too.
  if (address.isPullRequest) throw notAnIssue(url);
  const { repository, number } = address;
  return { repository, number, url, title: oneLine(visibleCharacters(title), MAX_TITLE_LENGTH) || `Issue ${number}` };
}

export function notAnIssue(url: string): PawlError {
  return new PawlError("usage", `${url} is a pull request, and no issue.`, "`pawl review` reviews a change.");
}
