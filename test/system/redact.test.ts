import { expect, test } from "vitest";
import { Secrets } from "../../src/system/redact.ts";
import { secretsAmong } from "../../src/system/secret-values.ts";

const RANDOM = "Zx81kQp0vLm3TtYw72Bc";
const GITHUB = `ghp_${RANDOM}${RANDOM.slice(4)}`;
const BEGIN = `-----BEGIN ${"PRIVATE"} KEY-----`;
const END = BEGIN.replace("BEGIN", "END");
const none = new Secrets([]);
const knowing = (variables: Record<string, string>): Secrets => new Secrets(secretsAmong(Object.entries(variables)));

test.for([
  "sorted(xs, key=len)",
  "token = getToken()",
  "const password = process.env.DB_PASSWORD;",
  "connect(password=settings.db_password2, api_key=load_key_from_v2_store())",
  `if (pem.startsWith("${BEGIN}")) {\n  return parseThePrivateKeyFromPem(pem);\n}`,
  `const header = "${BEGIN}"\nverifyPkcs8PrivateKeyHeader(header)\nconst footer = "${END}";`,
  'headers: { Authorization: "Bearer " + token }',
  "postgres://postgres:postgres1@localhost/db postgres://app:$PASSWORD1@db/app",
  'mysql -u root -p"$PASSWORD" && mysql -p shop && mkdir -p out && docker run -p 80:80 app',
  `GITHUB_TOKEN=ghp_${"x".repeat(36)}`,
  'class="sk-fading-circle-container-large" npm_config_registry_with_a_long_name disk-0123456789abcdef01234567',
  '"integrity": "sha512-Zx81kQp0vLm3TtYw72BcZx81kQp0vLm3TtYw72Bc==", "cacheKey": "user-profile-v2"',
])("code stays code: %s", (code) => {
  expect([none.find(code), none.mask(code)]).toEqual([[], code]);
});

test.for([
  [GITHUB, "a GitHub token"],
  [`sk-ant-api03-${RANDOM}`, "a model vendor's key"],
  [`AKIA${RANDOM.toUpperCase().slice(4)}`, "an AWS key"],
  [`sk_live_${RANDOM}`, "a Stripe key"],
  [`xoxb-1234567890-${RANDOM}`, "a Slack token"],
  [`eyJ${RANDOM}.eyJ${RANDOM}.${RANDOM}`, "a JSON web token"],
])("a token is found by its format: %s", ([value, name]) => {
  for (const before of ['key = "', "\u001b[31m", "line\\n"])
    expect(none.find(`${before}${value}";`)).toMatchObject([{ name, value, start: before.length }]);
});

test.for([
  `mysql -u root -p${RANDOM} shop`,
  `mysqldump -p'${RANDOM} x' shop`,
  `sshpass -p ${RANDOM} ssh host`,
  `redis-cli -h cache -a ${RANDOM} ping`,
  `docker login -u me -p ${RANDOM}`,
  `curl -u me:${RANDOM} https://host`,
  `SHOP_TOKEN=${RANDOM} npm test`,
  `{ apiKey: "${RANDOM}" }`,
  `https://me:${RANDOM}@host/repo`,
])("a literal password is masked: %s", (text) => {
  expect(none.mask(text)).not.toContain(RANDOM);
});

test("a private key goes line by line, and what follows it stays", () => {
  const lines = [BEGIN, RANDOM.repeat(3), `+${RANDOM}`, "Zx8=", END];
  const diff = `${lines.map((line) => `+${line}\n`).join("")}+const rest = 1;`;
  expect(none.mask(diff)).toBe(`${"+[redacted]\n".repeat(5)}+const rest = 1;`);
  expect(none.mask(JSON.stringify(lines.join("\n")))).not.toContain("Zx8");
  expect(none.mask(lines.map((line, at) => `${at + 9}: ${line}`).join("\n"))).not.toContain("Zx8");
});

test.for(["p@ss w0rd!(*)", 'quo"te\\slash', "correcthorse", "swordfish", "pässwört-ß", "$2b$10$abc/def"])(
  "a known value is masked whatever its characters: %s",
  (value) => {
    const text = `${value}, ${JSON.stringify(value)}, ${encodeURIComponent(value)}, -p${value}`;
    expect(knowing({ DB_PASSWORD: value }).mask(text)).toBe('[redacted], "[redacted]", [redacted], -p[redacted]');
  },
);

test("what an excerpt has left of a known value is masked", () => {
  const secrets = knowing({ X_API_KEY: "alpha!bravo-charlie#delta" });
  expect(secrets.maskData(["got alpha!bravo-ch… and more", "harlie#delta was sent", "alpha!bravo is a word"])).toEqual([
    "got [redacted]… and more",
    "[redacted] was sent",
    "alpha!bravo is a word",
  ]);
});

test("short values, switches, paths and parts of words are no secrets", () => {
  const secrets = knowing({ A_KEY: "abc", B_TOKEN: "disabled", C_CREDENTIALS: import.meta.dirname, D_PASS: "123456" });
  const text = `abc disabled ${import.meta.dirname} 9f123456e`;
  expect(secrets.mask(text)).toBe(text);
});

test("a seeded mix of hostile pieces leaves no secret, and masking twice changes nothing more", () => {
  const secrets = knowing({ DB_PASSWORD: "p@ss w0rd!" });
  const pieces = [GITHUB, "p@ss w0rd!", BEGIN, END, "\n", '"', "\\n", "token=", "://a:", "@", "…", "\ud800"];
  let seed = 7;
  const next = (): string => {
    seed = (seed * 48271) % 2147483647;
    return pieces[seed % pieces.length] ?? "";
  };
  for (let turn = 0; turn < 300; turn++) {
    const masked = secrets.mask(Array.from({ length: 12 }, next).join(" "));
    expect([secrets.find(masked), secrets.mask(masked)]).toEqual([[], masked]);
  }
});
