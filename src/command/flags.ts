import type { z } from "zod";
import type { configSchema } from "../config/schema.ts";
import type { ValueType } from "./values.ts";

type FlagName = `--${string}`;

/** A command's flags, in the order of its help. One that is named `--no-x` turns off `x`, which is on by default. */
export type FlagTable = Record<FlagName, FlagSpec>;

export interface FlagSpec {
  help: string;
  /** None for a switch. */
  takes?: ValueType;
  default?: string | number;
  /** Its option is a list. */
  isRepeatable?: true;
  /** It starts no run, or concerns the terminal, so the library has no option for it. */
  isCliOnly?: true;
  /** These five concern only how it is typed. */
  isOnce?: true;
  short?: `-${string}`;
  isValueOptional?: true;
  conflicts?: readonly FlagName[];
  implies?: FlagName;
}

/** `--max-cost` is `maxCost`, and `--no-fix` is `fix`. */
export function optionName(flag: string): string {
  return flag.replace(/^--(no-)?/, "").replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
}

export function isNegation(flag: string): boolean {
  return flag.startsWith("--no-");
}

/** The options as a command's code gets them: checked, and with their defaults. */
export type OptionsOf<Flags extends FlagTable> = {
  -readonly [Flag in keyof Flags as OptionName<Flag>]?: ValueOf<Flags[Flag], CheckedValues>;
} & {
  -readonly [Flag in keyof Flags as OptionName<WithDefault<Flag, Flags[Flag]>>]: NonNullable<unknown>;
} & InFolder;

/** The options as a program gives them. */
export type GivenOptions<Flags extends FlagTable> = {
  -readonly [Flag in keyof Flags as OptionName<Flags[Flag] extends { isCliOnly: true } ? never : Flag>]?: ValueOf<
    Flags[Flag],
    GivenValues
  >;
} & InFolder;

export interface InFolder {
  /** Where the command would have been typed. Paths are from there. */
  cwd?: string;
}

type AgentEntry = (typeof configSchema.shape.agents)["def"]["innerType"]["valueType"];

/** By kind. */
interface CheckedValues {
  text: string;
  "any text": string;
  "text or number": string | number;
  quantity: string | number;
  "names or number": string | string[] | number;
  agent: string | z.output<AgentEntry>;
  number: number;
  duration: number;
}

interface GivenValues extends Omit<CheckedValues, "agent" | "duration"> {
  /** A name, or what would stand under a name in `agents:`. */
  agent: string | z.input<AgentEntry>;
  /** Milliseconds, or a time with its unit, such as `"2h"`. */
  duration: number | string;
}

type ValueOf<Spec, Values> = Spec extends { takes: infer Type }
  ? Spec extends { isRepeatable: true }
    ? OneValue<Type, Values>[]
    : OneValue<Type, Values>
  : boolean;

type OneValue<Type, Values> = Type extends { kind: infer Kind extends keyof Values }
  ? Values[Kind]
  : Type extends { offer: readonly (infer Choice)[] }
    ? Choice
    : never;

type WithDefault<Flag, Spec> = Spec extends { default: unknown } ? Flag : Extract<Flag, `--no-${string}`>;
type OptionName<Flag> = Flag extends `--no-${infer Name}`
  ? CamelCase<Name>
  : Flag extends `--${infer Name}`
    ? CamelCase<Name>
    : never;
/** Of a table that is not known, no option is known. */
type CamelCase<Name extends string> = string extends Name
  ? never
  : Name extends `${infer First}-${infer Rest}`
    ? `${First}${Capitalize<CamelCase<Rest>>}`
    : Name;
