import { git } from "./git.ts";
import { currentBranch, gitSetting, runAsPerson } from "./person.ts";

interface Remote {
  name: string;
  /** Where it is pushed to, with no password. */
  url: string;
  /** Of the repository, as a forge names it. None for a folder. */
  owner: string | undefined;
  /** What `gh repo set-default` has noted on it: `base` for itself, or another repository. */
  resolved: string | undefined;
}

/** The way of a pull request, which from a fork is pushed to one repository and opened in another. */
export interface Route {
  remote: Remote;
  /** The name of the remote that it is opened in. */
  target: string;
  /** The owner of the fork. */
  fork: string | undefined;
  /** The repository to open it in, where gh would take another. */
  repository: string | undefined;
  /** The branch to merge into; without one, gh takes the repository's default. */
  base: string | undefined;
}

/** In gh's own order, which has the others follow by name. */
const USUAL_TARGETS = ["upstream", "github", "origin"];

/** For work on this branch, or on the one that the person is on. None where there is no remote to push to. */
export async function findRoute(root: string, branch?: string): Promise<Route | undefined> {
  const names = (await runAsPerson(root, ["git", "remote"])).split("\n").filter(Boolean);
  const remotes = await Promise.all(names.map((name) => readRemote(root, name)));
  const firstOf = (...wanted: (string | undefined)[]): Remote | undefined =>
    wanted.flatMap((name) => remotes.filter((remote) => remote.name === name))[0];
  const current = branch ?? (await currentBranch(root)) ?? "";
  const settings = [
    `branch.${current}.pushRemote`,
    "remote.pushDefault",
    `branch.${current}.remote`,
    `branch.${current}.merge`,
  ];
  const [pushRemote, pushDefault, tracked, merge] = await Promise.all(settings.map((key) => gitSetting(root, key)));

  // `gh repo fork` leaves the branch tracking `upstream`, where the person may not push.
  const isForked = tracked === "upstream" && firstOf("origin")?.owner !== undefined;
  const only = names.length === 1 ? names[0] : undefined;
  const remote = firstOf(pushRemote, pushDefault, isForked ? undefined : tracked, "origin", only);
  if (!remote) return undefined;

  const chosen = remotes.find(({ resolved }) => resolved);
  const named = process.env.GH_REPO || (chosen?.resolved === "base" ? undefined : chosen?.resolved);
  const byGh = chosen ?? firstOf(...USUAL_TARGETS, ...names);
  const target = chosen || named || tracked === remote.name ? byGh : (firstOf(tracked) ?? byGh);
  const owner = named ? named.split("/").at(-2) : target?.owner;
  const isFork =
    owner !== undefined && remote.owner !== undefined && owner.toLowerCase() !== remote.owner.toLowerCase();

  const base = merge?.replace("refs/heads/", "");
  // A branch of the fork's own is not there to be merged into.
  const isThere = !isFork || tracked !== remote.name || (await hasBranch(root, named ? undefined : target, base));
  return {
    remote,
    target: (target ?? remote).name,
    fork: isFork ? remote.owner : undefined,
    repository: isFork && target !== byGh ? target?.url : undefined,
    base: isThere ? base : undefined,
  };
}

async function readRemote(root: string, name: string): Promise<Remote> {
  const url = (await git({ cwd: root }, ["remote", "get-url", "--push", name])).replace(/^(https?:\/\/)[^/]*@/, "$1");
  const keys = ["pushurl", "url", "gh-resolved"];
  const [pushUrl, fetchUrl, resolved] = await Promise.all(keys.map((key) => gitSetting(root, `remote.${name}.${key}`)));
  // As it is written first, since `insteadOf` may lead to a mirror.
  const owner = [pushUrl, fetchUrl, url].map(ownerIn).find(Boolean);
  return { name, url, owner, resolved };
}

/** Of `https://host/OWNER/name`, `ssh://host:22/OWNER/name` or `git@host:OWNER/name`. */
function ownerIn(url = ""): string | undefined {
  return /^(?:(?:https?|ssh|git):\/\/[^/]+\/|[^/:]{2,}:\/?)([\w-]+)\/[^/]+\/?$/.exec(url)?.[1];
}

async function hasBranch(root: string, remote: Remote | undefined, branch: string | undefined): Promise<boolean> {
  if (!remote || !branch) return false;
  return (await git({ cwd: root }, ["for-each-ref", `refs/remotes/${remote.name}/${branch}`])) !== "";
}
