/** Where an issue is. */
export interface IssueAddress {
  /** `HOST/OWNER/NAME` in lower case, as gh's `--repo` takes it. */
  repository: string;
  number: number;
}

const ADDRESS =
  /^https?:\/\/(?:www\.)?([\w.-]+)(?::\d+)?\/([\w.-]+\/[\w.-]+)\/(issues|pull)\/([1-9]\d{0,8})(?:[/?#]\S*)?$/i;

const KEYWORD = /(?<![a-z])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?![a-z])/.source;
const REFERENCE =
  /(?:([\w.-]{1,100}\/[\w.-]{1,100})?#|gh-|https?:\/\/[\w.:-]{1,200}\/([\w.-]{1,100}\/[\w.-]{1,100})\/issues\/)(\d+)/
    .source;
/** As GitHub's manual has it. */
const CLOSING = new RegExp(`${KEYWORD}:?\\s+${REFERENCE}`, "gi");
/** Wider, since GitHub may read past marks of Markdown between the two, and through a link. */
const MAYBE_CLOSING = new RegExp(
  `${KEYWORD}(?=[^a-z\\d]*?(?:#\\d|gh-\\d|[\\w.-]{1,100}/[\\w.-]{1,100}#\\d|\\S{1,500}/(?:issues|pull)/\\d))`,
  "gi",
);

/** Of a text that is nothing but the URL of an issue or a pull request. */
export function addressOf(text: string): (IssueAddress & { isPullRequest: boolean }) | undefined {
  const [, host, name, kind, number] = ADDRESS.exec(text.trim()) ?? [];
  if (!kind) return undefined;
  const isPullRequest = kind.toLowerCase() === "pull";
  return { repository: `${host}/${name}`.toLowerCase(), number: Number(number), isPullRequest };
}

export function hostOf(repository: string): string {
  return repository.slice(0, repository.indexOf("/"));
}

/** As a pull request in `home` names it: `#12`, `acme/tracker#12`, or on another host its URL. */
export function referenceTo({ repository, number }: IssueAddress, home: string | undefined): string {
  if (repository === home) return `#${number}`;
  const host = hostOf(repository);
  if (home !== undefined && host !== hostOf(home)) return `https://${repository}/issues/${number}`;
  return `${repository.slice(host.length + 1)}#${number}`;
}

/** The issues that the body of a pull request in `home` says it closes, as `referenceTo` names them. */
export function issuesClosedBy(body: string, home: string): string[] {
  return [...body.matchAll(CLOSING)].map(([, short, inUrl, number]) => {
    const name = (short ?? inUrl)?.toLowerCase();
    return referenceTo({ repository: name ? `${hostOf(home)}/${name}` : home, number: Number(number) }, home);
  });
}

/**
 * A stranger's words, fit to be published in the person's name. In a commit or a pull request they close no issue,
 * skip no workflow, and call on no person or bot.
 */
export function defused(text: string): string {
  return (
    text
      // An entity could spell any of the others.
      .replace(/&(?=#?\w+;)/g, "&\u200b")
      .replace(MAYBE_CLOSING, "$& (see)")
      .replace(/\[((?:skip|no) (?:ci|actions)|(?:ci|actions) skip)\]/gi, "($1)")
      .replace(/(?<![a-z\d])@(?=[a-z\d])/gi, "@\u200b")
  );
}
