import { InvalidArgumentError, Option } from "commander";
import { type FlagSpec, optionName } from "../command/flags.ts";
import type { ValueType } from "../command/values.ts";

/** A declared flag, for commander. */
export function optionOf(flag: string, spec: FlagSpec): Option {
  const { takes, isRepeatable, isOnce, short, isValueOptional, conflicts = [], implies } = spec;
  const value = takes && (isValueOptional ? `[${takes.label}]` : `<${takes.label}>`);
  const usage = [short && `${short},`, flag, value].filter(Boolean).join(" ");
  const option = new Option(usage, helpOf(spec)).conflicts(conflicts.map(optionName));
  if (takes?.kind === "choice") option.choices(takes.offer);
  else if (takes) option.argParser(isRepeatable ? collector(takes) : reader(takes, isOnce));
  if (spec.default !== undefined) option.default(spec.default);
  return implies ? option.implies({ [optionName(implies)]: true }) : option;
}

export function helpOf({ help, isRepeatable }: FlagSpec): string {
  return isRepeatable ? `${help} (repeatable)` : help;
}

/** As a rule the last value wins. With `isOnce`, a second may be meant to add to the first, and is refused. */
function reader(type: ValueType, isOnce = false): (typed: string, earlier?: unknown) => unknown {
  return (typed, earlier) => {
    if (isOnce && earlier !== undefined) throw new InvalidArgumentError("It can be given only once.");
    return readValue(type, typed);
  };
}

function collector(type: ValueType): (typed: string, earlier?: unknown) => unknown {
  return (typed, earlier) => {
    if (typed.trim() === "") throw new InvalidArgumentError("It must not be empty.");
    // Its negation may have come before it.
    return [...(Array.isArray(earlier) ? earlier : []), readValue(type, typed)];
  };
}

/** Text stays as it was typed, for the command to judge. */
function readValue(type: ValueType, typed: string): string | number {
  if (type.kind !== "number" && type.kind !== "duration") return typed;
  const value = type.parse(typed);
  if (type.allows(value)) return value;
  throw new InvalidArgumentError(`Give ${type.expected}.`);
}
