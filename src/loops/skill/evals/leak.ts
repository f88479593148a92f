import type { Eval } from "./evals.ts";

/** This many words in a row are no accident. */
const QUOTE_WORDS = 10;
const SENTENCE_WORDS = 4;

/**
 * Whether `added` holds an eval's answer or wording that `known` does not. A rule that several evals test, or a word
 * that a check looks for, is what a skill should teach: only a sentence, or one eval's own value, counts.
 */
export function quotesEval(added: string, known: string, evals: readonly Eval[]): boolean {
  const [addedWords, knownWords] = [added, known].map((text) => ` ${wordsOf(text).join(" ")} `);
  const isNew = (phrase: string): boolean =>
    Boolean(addedWords?.includes(` ${phrase} `)) && !knownWords?.includes(` ${phrase} `);
  const values = evals.map(valuesOf);
  const isOneEvals = (value: string): boolean => values.filter((own) => own.includes(value)).length === 1;
  return evals.flatMap(sentencesOf).some(isNew) || values.flat().some((value) => isNew(value) && isOneEvals(value));
}

function sentencesOf({ prompt, expectedOutput, expectations }: Eval): string[] {
  const whole = [prompt, expectedOutput].map(wordsOf).filter((words) => words.length >= SENTENCE_WORDS);
  const parts = [prompt, expectedOutput, ...expectations]
    .map(wordsOf)
    .flatMap((words) => words.slice(QUOTE_WORDS - 1).map((_, start) => words.slice(start, start + QUOTE_WORDS)));
  return [...whole, ...parts].map((words) => words.join(" "));
}

/** What an eval expects that looks like a result: `INV-20417`, `2031-04-03`, or a sentence that its check seeks. */
function valuesOf({ expectedOutput, check }: Eval): string[] {
  const quoted = [...(check ?? "").matchAll(/'([^']*)'|"([^"]*)"/g)].map(
    ([, single, double]) => single ?? double ?? "",
  );
  const sentences = quoted.filter((text) => wordsOf(text).length >= SENTENCE_WORDS);
  const tokens = `${expectedOutput} ${check ?? ""}`.match(/[\p{L}\p{N}][\p{L}\p{N}_.:-]*/gu) ?? [];
  const codes = tokens.filter((token) => /\d/.test(token) && token.length >= 8 && !/\.[a-z]+\.?$/i.test(token));
  const isBare = !/\s/.test(expectedOutput) && expectedOutput.length >= (/\d/.test(expectedOutput) ? 4 : 12);
  return [...sentences, ...codes, ...(isBare ? [expectedOutput] : [])].map((text) => wordsOf(text).join(" "));
}

/** In scripts without spaces, two characters count as a word. */
function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{L}\p{N}]+/gu) ?? [];
}
