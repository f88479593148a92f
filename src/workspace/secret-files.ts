import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { parseEnv } from "node:util";
import { tokensIn } from "../system/secret-shapes.ts";
import { type Secret, secretsAmong } from "../system/secret-values.ts";

const TEMPLATE = /[._-](example|sample|template|tmpl|tpl|dist|defaults?|schema)(\.|$)/i;
const CODE = /\.([cm]?[jt]sx?|py|rb|go|rs|php|md)$/;
const ENV_FILE = /^\.env($|[._-])|\.env$|^\.(envrc|dev\.vars|flaskenv)$/;
const KEY_STORE =
  /^(id_(rsa|dsa|ecdsa|ed25519)|[._]netrc|\.pgpass|\.git-credentials|\.htpasswd|master\.key|\.?credentials(\.json)?)$|\.(p12|pfx|jks|keystore|ppk)$/;
/** Only what such a file holds tells whether it is secret: a `.pem` may be a certificate, an `.npmrc` a registry's name. */
const SETTINGS_FILE =
  /\.(pem|key|p8|tfvars|tfstate)$|\.local\.(json|ya?ml|toml)$|^(\.npmrc|\.yarnrc\.yml|\.pypirc|\.my\.cnf|\.mcp\.json|local\.properties|auth\.json|settings\.json|kubeconfig)$|(secrets?|credentials?|service[_-]?account|adminsdk|(^|[_-])key(?=\.))[\w.-]*\.(json|ya?ml|toml|ini|txt|properties)$|^id_\w+$|_(rsa|ed25519|key)$/i;

const MAX_BYTES = 256 * 1024;
const ASSIGNMENT = /([\w.-]{1,80})["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([^\s"'{[][^\s,]*))/g;
const LOOKS_RANDOM = /(?<![A-Za-z\d])(?=[A-Za-z\d]{0,40}\d[A-Za-z]{1,20}\d)[A-Za-z\d]{12}/;

/** By its name alone: `.env` and its kind, but no template of one. */
export function isEnvFile(path: string): boolean {
  const name = basename(path);
  return ENV_FILE.test(name) && !TEMPLATE.test(name) && !CODE.test(name);
}

/** Whether a file of this name is worth a look. */
export function mayHoldSecrets(path: string): boolean {
  const name = basename(path);
  return isEnvFile(name) || (!TEMPLATE.test(name) && (KEY_STORE.test(name) || SETTINGS_FILE.test(name)));
}

/** An agent's or a tool's config with its key written in. Deeper than the project's top, such a file is a fixture. */
export function isConfigWithKey(file: string): boolean {
  return (
    /\.jsonc?$/.test(file) && !TEMPLATE.test(basename(file)) && /"apiKey"\s*:\s*"[^"{$]{6}/.test(readSmallFile(file))
  );
}

/** As a checkout in CI leaves it, or a clone from an address with a token in it. */
export function isGitConfigWithLogin(file: string): boolean {
  return /^\s*extraheader\s*=|\bhttps?:\/\/(?:[^\s/@:]*:[^\s/@]+|[^\s/@]{20,})@/im.test(readSmallFile(file));
}

/** Whether this file is there to hold secrets. */
export function isSecretFile(file: string): boolean {
  if (!mayHoldSecrets(file)) return false;
  if (isEnvFile(file) || KEY_STORE.test(basename(file))) return true;
  return secretsInFile(file, file).length > 0;
}

/** `shownAs` is its name for the person. */
export function secretsInFile(file: string, shownAs: string): Secret[] {
  const text = readSmallFile(file);
  const where = ` in ${shownAs}`;
  const tokens = tokensIn(text)
    .map(({ name, start, end }) => ({ name: `${name}${where}`, value: text.slice(start, end) }))
    .filter(({ value }) => value.length >= 16 && !value.startsWith("-----"));
  // A file that is one word, such as `token.txt`, is named for what it holds.
  if (/^[^\s=:]+={0,2}\s*$/.test(text))
    return [...tokens, ...secretsInSettings([[basename(file).replace(/\.txt$/, ""), text.trim()]], where)];
  const assigned = [...text.matchAll(ASSIGNMENT)].map(([, name = "", ...values]): [string, string] => [
    name.replace(/[.-]/g, "_"),
    values.find(Boolean) ?? "",
  ]);
  if (!isEnvFile(file))
    return [
      ...tokens,
      ...secretsAmong(
        assigned.filter(([name]) => name !== "key"),
        where,
      ),
    ];
  // A shell and dotenv disagree on quotes and `#`, so both readings count.
  return [...tokens, ...secretsInSettings([...Object.entries(parseEnv(text)), ...assigned], where)];
}

/** Where a person keeps secrets, a value that looks random is one under any name. `NODE_ENV=production` is none. */
export function secretsInSettings(variables: [string, string | undefined][], where: string): Secret[] {
  const random = variables.flatMap(([name, value = ""]) =>
    value
      .split(/\s+/)
      .filter((word) => LOOKS_RANDOM.test(word) && !/^[~.]?\//.test(word))
      .map((word) => ({ name: `${name}${where}`, value: word })),
  );
  return [...secretsAmong(variables, where), ...random];
}

function readSmallFile(file: string): string {
  try {
    const stats = statSync(file);
    const text = stats.isFile() && stats.size <= MAX_BYTES ? new TextDecoder().decode(readFileSync(file)) : "";
    return text.includes("\0") ? "" : text.replace(/\r\n?/g, "\n");
  } catch {
    // What pawl cannot read, nothing that it starts can print.
    return "";
  }
}
