import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { isSecretName } from "./secret-names.ts";
import { type SecretSpan, startsWord } from "./secret-shapes.ts";
import { escaped } from "./text.ts";

export interface Secret {
  /** What it is, fit to be shown: "a GitHub token", "DB_PASSWORD in .env". */
  name: string;
  value: string;
}

const MIN_LENGTH = 6;
/** Less than this of a secret gives nothing away, and may be anything. */
const MIN_PART_LENGTH = 8;
const SWITCH = /^(enabled|disabled|default|required|optional|undefined)$|^\$\{?\w+\}?$|^\{(env|file):.*\}$/i;
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s/]+)@/;
/** These may be part of a longer word, number or hash by chance. */
const PLAIN_WORD = /^([A-Za-z]{1,11}|[\da-f]{1,11})$/;

/** The secrets among variables: the values of those that are named so, and the passwords in URLs. */
export function secretsAmong(variables: Iterable<[string, string | undefined]>, where = ""): Secret[] {
  return [...variables].flatMap(([variable, value = ""]) => {
    const isSecret = isSecretName(variable) && !SWITCH.test(value) && !(isAbsolute(value) && existsSync(value));
    const values = [...(isSecret ? value.split("\n") : []), URL_PASSWORD.exec(value)?.[1] ?? ""];
    return values
      .map((line) => line.trim())
      .filter((line) => line.length >= MIN_LENGTH && !line.startsWith("-----") && !SWITCH.test(line))
      .map((line) => ({ name: `${variable}${where}`, value: line }));
  });
}

/** The secret as it is, in JSON, in JSON within JSON, in a URL and in Markdown. */
export function spellingsOf({ name, value }: Secret): Secret[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const inUrl = encodeURIComponent(Buffer.from(value).toString());
  return [...new Set([value, inJson(value), inJson(inJson(value)), inUrl, escaped(value)])].map((value) => ({
    name,
    value,
  }));
}

export function occurrencesOf({ name, value }: Secret, text: string): SecretSpan[] {
  const standsAlone = (start: number): boolean =>
    startsWord(text, start) && !/[A-Za-z\d]/.test(text.charAt(start + value.length));
  return positionsOf(value, text)
    .filter((start) => !PLAIN_WORD.test(value) || standsAlone(start))
    .map((start) => ({ name, start, end: start + value.length }));
}

/** Where an excerpt ends within the secret, or begins within it. */
export function partsOf({ name, value }: Secret, text: string): SecretSpan[] {
  if (value.length <= MIN_PART_LENGTH || PLAIN_WORD.test(value)) return [];
  const heads = positionsOf(value.slice(0, MIN_PART_LENGTH), text).flatMap((start) => {
    let end = start;
    while (end - start < value.length && text[end] === value[end - start]) end++;
    return /^\s?(\[?…|\[?\.\.\.|$)/.test(text.slice(end, end + 5)) ? { name, start, end } : [];
  });
  const tails = positionsOf(value.slice(-MIN_PART_LENGTH), text).flatMap((at) => {
    const end = at + MIN_PART_LENGTH;
    let start = end;
    while (end - start < value.length && text[start - 1] === value.at(start - 1 - end)) start--;
    return /(…\]?|\.\.\.\]?|^)\s?$/.test(text.slice(Math.max(0, start - 5), start)) ? { name, start, end } : [];
  });
  return [...heads, ...tails];
}

function positionsOf(part: string, text: string): number[] {
  const positions: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) positions.push(at);
  return positions;
}
