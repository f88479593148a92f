const MASK = "[redacted]";
const SEPARATOR = "\n\0\n";

const SECRET_NAME = String.raw`[\w.-]{0,40}(?:secret|passw(?:or)?d|passphrase|token|credentials?|(?:api|access|private|auth)[_-]?key|[_-](?:key|pass|pwd|pat|dsn))(?:[_-][\w-]{0,30})?`;
const VALUE = String.raw`(?:\\?"[^"\n]+"?|'[^'\n]+'?|[^\s"'&]+)`;

/** What secretlint lets through, tokens that an excerpt has cut short among it. The first group of each stays. */
const PATTERNS = [
  /()-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]*?(?:-----END [A-Z ]*-----|$)/g,
  /(\b[a-z][\w+.-]{0,20}:\/\/[^\s:/@]*:)[^\s/]+(?=@)/gi,
  /(\b(?:authorization|(?:set-)?cookie)\\?["']?\s?[:=]\s?\\?["']?(?:(?:bearer|basic|token) )?)[^\s"']{8,}/gi,
  /(\bbearer )(?=[\w.~+/-]*\d|\S{20})[\w.~+/=-]{8,}/gi,
  /()\beyJ[\w-]{10,}(?:\.[\w-]+){0,2}/g,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_(?:live|test)_|whsec_|sk-(?=ant-|proj-|\w{16})|AIza|ya29\.)[^\s"'`,;)]{8,}/g,
  /()\b(?:A[KS]IA[A-Z\d]{12,}|(?:npm|hf)_[A-Za-z\d]{20,})/g,
  new RegExp(String.raw`((?<![\w.-])(?:${SECRET_NAME}|key)=(?!=))${VALUE}`, "gi"),
  // After a colon, only what is quoted or looks made up: "Unexpected token: export" is an error worth reading.
  new RegExp(
    String.raw`((?<![\w.-])${SECRET_NAME}\\?["']?(?: ?: ?| = ))(?=\\?["'][^\s"']{6}|(?=\S{6})\S*\d|\S{16})${VALUE}`,
    "gi",
  ),
  new RegExp(`(--(?:password|token|secret|api-key) )(?!-)${VALUE}`, "g"),
  /(\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]+:)[^\s"']+/g,
];

/** A copy of JSON data, with the secrets in its strings masked. */
export async function redact<Data>(data: Data): Promise<Data> {
  const texts = new Set<string>();
  const json = JSON.stringify(data, (_, value: unknown) => {
    if (typeof value === "string") texts.add(value);
    return value;
  });
  const secrets = [...(await knownSecrets([...texts].join(SEPARATOR))), ...new Set([...texts].flatMap(namedSecrets))];
  const masked = new Map([...texts].map((text) => [text, mask(text, secrets)]));
  return JSON.parse(json, (_, value: unknown) => (typeof value === "string" ? masked.get(value) : value));
}

function mask(text: string, secrets: readonly string[]): string {
  const rest = secrets.reduce((left, secret) => left.replaceAll(secret, MASK), text);
  return PATTERNS.reduce((left, pattern) => left.replace(pattern, `$1${MASK}`), rest);
}

/** A value that one text shows to be a secret may stand in another without the name that gave it away. */
function namedSecrets(text: string): string[] {
  return PATTERNS.flatMap((pattern) => [...text.matchAll(pattern)])
    .map(([whole, name = ""]) => whole.slice(name.length).replace(/^\\?["']|\\?["']$/g, ""))
    .filter((value) => /^(?=.*\d)(?=.*[a-z])\w[\w+/=-]{11,}$/i.test(value));
}

/** Loaded here, as it takes longer than most commands do. */
async function knownSecrets(content: string): Promise<string[]> {
  const [{ lintSource }, preset] = await Promise.all([
    import("@secretlint/core"),
    import("@secretlint/secretlint-rule-preset-recommend"),
  ]);
  // That rule obeys a `secretlint-disable` comment, which any log may hold.
  const rules = preset.rules
    .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
    .map((rule) => ({ id: rule.meta.id, rule }));
  const { messages } = await lintSource({
    source: { content, filePath: "text", contentType: "text" },
    options: { config: { rules }, noPhysicFilePath: true },
  });
  const found = messages.flatMap(({ range }) => content.slice(...range).split(SEPARATOR, 1));
  return [...new Set(found)].filter(Boolean);
}
