import { parseDuration } from "../system/duration.ts";

/** What a shell can offer for a value. */
export type Offer = "files" | "runs" | "agents" | "shells" | readonly string[];

/** What follows a flag. The command line and the library each read it by its kind. */
export type ValueType = TextType | NumberType | ChoiceType;

interface Labelled {
  /** What `--help` calls it. */
  label: string;
  offer?: Offer;
}

/**
 * From a program, `any text` may be empty, `text or number` a whole number, `quantity` any, `names or number` a list too,
 * and `agent` its settings.
 */
export interface TextType<Kind = "text" | "any text" | "text or number" | "quantity" | "names or number" | "agent">
  extends Labelled {
  kind: Kind;
}

/** A program may give a `duration` as text too. */
export interface NumberType<Kind = "number" | "duration"> extends Labelled {
  kind: Kind;
  /** Completes "Give …" and "must be …". */
  expected: string;
  /** `NaN` for text of another form. */
  parse(text: string): number;
  allows(value: number): boolean;
}

export interface ChoiceType<Choice extends string = string> extends Labelled {
  kind: "choice";
  offer: readonly Choice[];
}

export function text(label: string, offer?: Offer): TextType<"text"> {
  return { kind: "text", label, offer };
}

export function path(label: string): TextType<"text"> {
  return text(label, "files");
}

export function oneOf<const Choice extends string>(label: string, choices: readonly Choice[]): ChoiceType<Choice> {
  return { kind: "choice", label, offer: choices };
}

export function wholeFrom(least: number): NumberType<"number"> {
  return {
    kind: "number",
    label: "n",
    expected: `a whole number from ${least} up`,
    parse: numberLike(/^\d+([_,]\d{3})*$/),
    allows: (value) => Number.isSafeInteger(value) && value >= least,
  };
}

export const DOLLARS: NumberType<"number"> = {
  kind: "number",
  label: "usd",
  expected: "an amount above 0, such as 2.50",
  parse: numberLike(/^\$?\d*\.?\d+$/),
  allows: (value) => value > 0,
};

export const SCORE: NumberType<"number"> = {
  kind: "number",
  label: "score",
  expected: "a number from 0 to 100",
  parse: numberLike(/^\d+(\.\d+)?%?$/),
  allows: (value) => value >= 0 && value <= 100,
};

export const PERCENT: NumberType<"number"> = {
  kind: "number",
  label: "percent",
  expected: "a percentage, such as 2",
  parse: numberLike(/^\d*\.?\d+%?$/),
  allows: (value) => value >= 0,
};

export const PORT: NumberType<"number"> = {
  kind: "number",
  label: "n",
  expected: "a port from 0 to 65535",
  parse: numberLike(/^\d+$/),
  allows: (value) => Number.isInteger(value) && value >= 0 && value <= 65_535,
};

/** In milliseconds. */
export const DURATION: NumberType<"duration"> = {
  kind: "duration",
  label: "time",
  expected: "a time with its unit, such as 90s, 20m or 2h",
  parse: (typed) => parseDuration(typed) ?? Number.NaN,
  allows: (value) => value > 0,
};

function numberLike(form: RegExp): NumberType["parse"] {
  return (typed) => (form.test(typed) ? Number(typed.replace(/[^\d.]/g, "")) : Number.NaN);
}
