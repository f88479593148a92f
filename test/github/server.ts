import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** The one host that gh speaks plain HTTP to. */
export const HOST = "github.localhost";
export const TOKEN = "made-up-gh-token";

/**
 * As much of GitHub's GraphQL API as gh asks for, on loopback. gh is given it as its proxy for every host, and
 * whatever is meant for another is refused and noted in `strays`.
 */
export async function startGitHub() {
  const github = {
    /** Of `acme/app`, unless one has a `repository`. One with `isPullRequest` is what shares their numbers. */
    issues: [],
    pulls: [],
    strays: [],
    searches: [],
    /** By the name of an operation: runs first, and may give an error's message. */
    before: {},
    env: {},
  };
  const server = createServer(async (request, response) => {
    const reply = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (request.url !== `http://api.${HOST}/graphql`) {
      github.strays.push(request.url);
      return reply(404, { message: "Not Found" });
    }
    if (request.headers.authorization !== `token ${TOKEN}`) return reply(401, { message: "Bad credentials" });
    const { query, variables } = await json(request);
    const [, operation] = /(?:query|mutation) (\w+)/.exec(query);
    const message = await github.before[operation]?.(variables);
    reply(200, message ? { errors: [{ message }] } : answer(github, operation, variables));
  });
  server.on("connect", (request, socket) => {
    github.strays.push(request.url);
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const proxy = `http://127.0.0.1:${server.address().port}`;
  github.env = {
    GH_HOST: HOST,
    GH_TOKEN: TOKEN,
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    GH_NO_UPDATE_NOTIFIER: "1",
    GH_NO_EXTENSION_UPDATE_NOTIFIER: "1",
    GH_TELEMETRY: "false",
  };
  return github;
}

function answer(github, operation, variables) {
  const name = `${variables?.owner}/${variables?.repo ?? variables?.name}`.toLowerCase();
  const issues = github.issues.filter(({ repository = "acme/app" }) => repository === name);
  const inRepository = (fields) => ({ data: { repository: fields } });
  switch (operation) {
    case "RepositoryInfo": {
      const [login, repository] = name.split("/");
      const fields = { id: name, name: repository, owner: { login }, defaultBranchRef: { name: "main" } };
      return inRepository({ ...fields, url: `http://${HOST}/${name}` });
    }
    case "IssueByNumber": {
      const issue = issues.find(({ number }) => number === variables.number);
      const found = inRepository({ hasIssuesEnabled: true, issue: issue ? nodeOf(issue) : null });
      const message = `Could not resolve to an issue or pull request with the number of ${variables.number}.`;
      return issue ? found : { ...found, errors: [{ type: "NOT_FOUND", path: ["repository", "issue"], message }] };
    }
    case "CommentsForIssue": {
      const issue = github.issues.find((one) => nodeOf(one).id === variables.id);
      return { data: { node: { comments: commentsOf(issue, variables.endCursor) } } };
    }
    case "SearchType_enumValues":
      return { data: { SearchType: { enumValues: [{ name: "ISSUE" }, { name: "ISSUE_ADVANCED" }] } } };
    case "IssueSearch": {
      github.searches.push(variables.query);
      const [, quoted, bare] = /label:(?:("(?:[^"\\]|\\.)*")|([^\s)]+))/.exec(variables.query);
      const label = (bare ?? JSON.parse(quoted)).toLowerCase();
      const isFound = ({ labels = [], state = "OPEN" }) =>
        state === "OPEN" && labels.some((one) => one.toLowerCase() === label);
      const found = issues.filter(isFound).map(nodeOf).reverse();
      const search = { issueCount: found.length, ...pageOf(found, variables.after, variables.limit) };
      return { data: { repository: { hasIssuesEnabled: true }, search } };
    }
    case "PullRequestList":
    case "PullRequestForBranch": {
      const { headRefName, endCursor, limit } = variables;
      const open = github.pulls
        .map((pull, index) => pullOf(pull, index))
        .filter(({ state }) => state === "OPEN")
        .filter((pull) => headRefName === undefined || pull.headRefName === headRefName);
      return inRepository({ pullRequests: { totalCount: open.length, ...pageOf(open, endCursor, limit) } });
    }
    case "PullRequestCreate": {
      const { id, url } = pullOf(variables.input, github.pulls.push(variables.input) - 1);
      return { data: { createPullRequest: { pullRequest: { id, url } } } };
    }
    default:
      github.strays.push(operation);
      return { errors: [{ message: `This server does not know ${operation}.` }] };
  }
}

function nodeOf(issue) {
  const { number, repository = "acme/app", isPullRequest, author = "reporter", labels = [] } = issue;
  return {
    __typename: isPullRequest ? "PullRequest" : "Issue",
    id: `${repository}#${number}`,
    number,
    url: `http://${HOST}/${repository}/${isPullRequest ? "pull" : "issues"}/${number}`,
    title: issue.title ?? `Add file ${number}`,
    body: issue.body ?? "",
    state: issue.state ?? "OPEN",
    author: author && { id: author, login: author },
    labels: { nodes: labels.map((name) => ({ name })) },
    comments: commentsOf(issue),
  };
}

function commentsOf({ comments = [] }, after?: string) {
  const nodes = comments.map(({ by, is = "NONE", body, isMinimized = false }) => ({
    author: by && { login: by },
    authorAssociation: is,
    body,
    isMinimized,
  }));
  return { totalCount: nodes.length, ...pageOf(nodes, after) };
}

function pullOf({ body = "", state = "OPEN", headRefName = "", baseRefName = "main" }, index) {
  const [branch, fork] = headRefName.split(":").reverse();
  const number = 500 + index;
  return {
    id: `pull ${number}`,
    number,
    url: `http://${HOST}/acme/app/pull/${number}`,
    body,
    state,
    baseRefName,
    headRefName: branch,
    isCrossRepository: fork !== undefined,
    headRepositoryOwner: { login: fork ?? "acme" },
  };
}

function pageOf(all, after, limit = 100) {
  const end = Number(after ?? 0) + Math.min(limit, 100);
  return {
    nodes: all.slice(Number(after ?? 0), end),
    pageInfo: { hasNextPage: end < all.length, endCursor: `${end}` },
  };
}
