// Secrets that a text gives away by itself. In each pattern the group `secret` is what has to go.

/** A stretch of a text that is secret. */
export interface SecretSpan {
  /** What it is, fit to be shown: "a GitHub token", "DB_PASSWORD in .env". */
  name: string;
  start: number;
  end: number;
}

/** Each starts with a prefix that its issuer chose so that scanners can tell it from code. */
const TOKEN_FORMATS: Record<string, RegExp> = {
  "a GitHub token": /gh[pousr]_[A-Za-z\d]{16,}|github_pat_\w{22,}/,
  "a GitLab token": /gl(?:pat|dt|rt|ptt|cbt)-[\w-]{16,}/,
  "a Slack token": /x(?:ox[abeoprs]|app)-\d[\w-]{10,}|hooks\.slack\.com\/(?:services|workflows)\/T\w+\/\w+\/\w{16,}/,
  "a Stripe key": /[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d+/=]{20,}/,
  "a model vendor's key":
    /sk-(?:ant|proj|svcacct|admin|or-v1)-[\w-]{16,}|sk-[A-Za-z\d]{20,}|(?:gsk_|xai-|pplx-|hf_|r8_)[A-Za-z\d]{30,}/,
  "a Google key": /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}/,
  "an AWS key": /A[KS]IA[A-Z\d]{16}\b/,
  "a package registry's token": /npm_[A-Za-z\d]{30,}|pypi-AgE[\w-]{30,}|dckr_pat_[\w-]{20,}|rubygems_[a-f\d]{40,}/,
  "a SendGrid key": /SG\.[\w-]{20,}\.[\w-]{30,}/,
  "a Vault or 1Password token": /hv[sbr]\.[A-Za-z\d][\w-]{50,}|hvs\.[A-Za-z\d]{24}\b|ops_eyJ[\w+/=-]{30,}/,
  "a service's token":
    /(?:lin_api_|ntn_|shp(?:at|ca|pa|ss)_|do[opr]_v1_|sbp_|vc[piark]_)[A-Za-z\d]{30,}|(?:figd|glsa|glc)_[\w+/=-]{32,}|dapi[a-f\d]{32}/,
  // Its header holds no second start, or each "eyJ" of a long word would begin a search for the dot.
  "a JSON web token": /eyJ(?:(?!eyJ)[\w-]){10,4000}\.eyJ[\w-]{10,}(?:\.[\w-]*)?/,
};

const FORMAT_NAMES = Object.keys(TOKEN_FORMATS);
const TOKEN = new RegExp(
  Object.values(TOKEN_FORMATS)
    // A longer run would exhaust the stack of the matcher.
    .map(({ source }) => source.replaceAll(",}", ",20000}"))
    // Markdown escapes an underscore that follows a hyphen.
    .map((source) => `(${source.replaceAll("[\\w-]", "(?:[\\w-]|\\\\_)")})`)
    .join("|"),
  "g",
);
const WORD_START = /(?<![A-Za-z\d])|(?<=\\[nrt]|\[[\d;]{0,12}m|\s-[A-Za-z]|%[\dA-F]{2})/y;
const PLACEHOLDER = /x{12}|X{12}|your[_-]/;

/** One that is filled in later, or that opens only this machine or an example, is part of the code. */
const URL_PASSWORD =
  /:\/\/[\w.%+-]{0,80}:(?=[^@\s]{0,200}\d)(?<secret>[^\s/@"'`$<{[\\]{8,200})@(?!localhost|127\.0|(?:[\w-]+\.)?example\.)/dg;

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
/** What lies between a key's lines in a string literal, a diff or a numbered listing. */
const KEY_GAP =
  /(?:\n *(?:\d+[:|\t ]|\+|-(?!----[A-Z]))?|\\+[rn]|[A-Z][A-Za-z-]{2,20}: [^\n\\]{0,80}|\+ |[ \t\r"'`,>#|.\\]){0,60}/y;
const KEY_START = /(?=MI|[A-Za-z+/]{0,39}\d|[A-Za-z+/]{40})[A-Za-z\d+/=]{20,}(?![\w(]|\.\w)/y;
const KEY_LINE = /[A-Za-z\d+/=]{20,}|[A-Za-z\d+/=]{1,19}(?=(?:\\+[rn]|[^A-Za-z]){1,20}?-----END)/y;
const KEY_FOOTER = /-----END [A-Z\d ]{1,40}-----/y;

const WORD =
  "(?:secret|passw(?:or)?d|passphrase|token|credentials?|(?:api|access|private|auth)[_-]?key|[_-](?:key|pass|pwd|pat|dsn))";
const NAME = String.raw`${WORD}(?:[_-][\w-]{0,30})?`;
const QUOTE = String.raw`\\{0,3}["']`;
const RANDOM = String.raw`(?=[\w+/=~-]{0,80}\d[A-Za-z]{1,20}\d)[\w+/=~-]{16,500}(?![\w(]|\.\w)`;
/** A word of a shell command that is no variable and no placeholder. */
const LITERAL = String.raw`(?<=["'])(?![,}\]:;)\s[])[^"'\n$\\]{1,200}(?=\\*["'])|(?<!["'])[^\s"'\`$<{%[\\-][^\s"'\`\\]*`;
const VALUE = String.raw`(?:\\?"[^"\n]+"?|'[^'\n]+'?|[^\s"'&]+)`;
const after = (context: string, secret: string, flags = ""): RegExp =>
  new RegExp(`${context}(?<secret>${secret})`, `dg${flags}`);
const inCommand = (program: string, flag: string): RegExp =>
  after(String.raw`\b(?:${program}) (?:[^\n|;&]{0,200}? )?${flag}(?:${QUOTE})?`, LITERAL);

const TOKEN_PREFIX =
  "eyJ|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_(?:live|test)_|whsec_|sk-(?:ant|proj)-|AIza|A[KS]IA";

/** What its surroundings show to be a literal secret. No expression fits these, so they may be used on code. */
const LITERALS = [
  // A token that pawl has cut short.
  after(String.raw`\b`, String.raw`(?:${TOKEN_PREFIX})[\w-]{6,200}(?=\s?\[?…)`),
  after(`${NAME}(?:${QUOTE})? ?[:=] ?${QUOTE}`, RANDOM, "i"),
  after(`${WORD.toUpperCase()}(?:=|: )`, RANDOM),
  after(
    String.raw`\b(?:bearer|authorization: ?(?:basic|token)) `,
    String.raw`(?=[\w.~+/-]{0,80}\d)[\w.~+/=-]{12,}`,
    "i",
  ),
  inCommand("mysql(?:dump|admin|import|sh|check)?|mariadb(?:-dump|-admin)?|7z[ar]?", "-p"),
  inCommand("sshpass|mongo(?:sh|dump|restore|export|import)?|(?:docker|podman|az|oc|helm registry) login", "-p ?"),
  inCommand("redis-cli|valkey-cli", "(?:-a|--pass) "),
  inCommand("sqlcmd|bcp|unzip|zip|ipmitool", "-P ?"),
  inCommand("ldap(?:search|add|modify)", "-w ?"),
  inCommand("openssl", "-pass(?:in|out)? pass:"),
  inCommand("keytool|jarsigner", "-(?:store|key)pass "),
  inCommand("curl", String.raw`(?:-u ?|--user[ =])["']?[^\s:]{1,80}:`),
];

/** These would take `key=len` and `token = getToken()` too, so they are for logs and shell commands alone. */
const GUESSES = [
  after(String.raw`\b[a-z][\w+.-]{0,20}://[^\s:/@]{0,80}:`, String.raw`[^\s/]{1,200}(?=@)`, "i"),
  after(
    String.raw`\b(?:authorization|(?:set-)?cookie)\\?["']?\s?[:=]\s?\\?["']?(?:(?:bearer|basic|token) )?`,
    String.raw`[^\s"']{8,}`,
    "i",
  ),
  after(String.raw`\bbearer `, String.raw`(?=[\w.~+/-]{0,20}\d|\S{20})[\w.~+/=-]{8,}`, "i"),
  // Tokens that an excerpt has cut short.
  after(String.raw`\b`, String.raw`(?:${TOKEN_PREFIX})[\w.-]{8,}`),
  after(String.raw`(?:${NAME}|(?<![\w.-])key)=(?!=)`, VALUE, "i"),
  // After a colon, only what is quoted or looks made up: "Unexpected token: export" is an error worth reading.
  after(String.raw`${NAME}\\?["']?(?: ?: ?| = )(?=\\?["'][^\s"']{6}|(?=\S{6})\S{0,15}\d|\S{16})`, VALUE, "i"),
  after("--(?:password|passwd|pass|token|secret|api-key) (?!-)", VALUE),
  after(String.raw`\b(?:identified by|with password) `, String.raw`'[^'\n]{1,200}'`, "i"),
];

/** Tokens and keys of well-known formats. */
export function tokensIn(text: string): SecretSpan[] {
  const spans = [...privateKeysIn(text), ...spansOf(text, [URL_PASSWORD], "a password in a URL")];
  for (const match of text.matchAll(TOKEN)) {
    const { 0: token, index: start } = match;
    const name = FORMAT_NAMES.find((_, at) => match[at + 1]);
    if (name && startsWord(text, start) && !PLACEHOLDER.test(token))
      spans.push({ name, start, end: start + token.length });
  }
  return spans;
}

export function literalsIn(text: string): SecretSpan[] {
  return spansOf(text, LITERALS, "a password");
}

export function guessesIn(log: string): SecretSpan[] {
  return spansOf(log, GUESSES, "a password");
}

/** A word also starts after an escaped line feed, a colour code or a flag such as `-p`. */
export function startsWord(text: string, at: number): boolean {
  return endOf(WORD_START, text, at) !== undefined;
}

function spansOf(text: string, patterns: readonly RegExp[], name: string): SecretSpan[] {
  return patterns.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(({ indices }) => {
      const [start, end] = indices?.groups?.secret ?? [0, 0];
      return { name, start, end };
    }),
  );
}

/** Line by line, so that a diff keeps its shape. A header with no key after it is code. */
function privateKeysIn(text: string): SecretSpan[] {
  const name = "a private key";
  return [...text.matchAll(KEY_HEADER)].flatMap(({ 0: header, index }) => {
    const spans = [{ name, start: index, end: index + header.length }];
    const take = (line: RegExp): boolean => {
      const start = endOf(KEY_GAP, text, spans.at(-1)?.end ?? 0) ?? 0;
      const end = endOf(line, text, start);
      return end !== undefined && spans.push({ name, start, end }) > 0;
    };
    if (!take(KEY_START)) return [];
    while (take(KEY_LINE));
    take(KEY_FOOTER);
    return spans;
  });
}

/** Where a sticky pattern ends, if it matches at `start`. */
function endOf(pattern: RegExp, text: string, start: number): number | undefined {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}
