import { InvalidArgumentError, Option } from "commander";
import { parseDuration } from "../system/duration.ts";

/** The library's options as a command gets them. */
export type Flags<Options> = Options & { json?: boolean };

export const JSON_FLAG: Option = flag("--json", "print JSON");
export const RESULT_AS_JSON: Option = flag("--json", "print the result as JSON, and progress on standard error");
export const GLOBAL_FLAG: Option = flag("--global", "your own memory, across all projects");
export const SHARED_FLAG: Option = flag("--shared", "put the rules in the team's instruction file");

export const AGENT_FLAGS: Option[] = [
  flag("--agent <name>", "claude, codex, gemini, opencode, or one from pawl.yaml"),
  flag("--model <name>", "the agent's model"),
];

/** What a builder's work is held to. */
export const RULE_FLAGS: Option[] = [
  repeatable("--check <command>", "a command that must pass"),
  repeatable("--protect <glob>", "files that the builder may not change"),
  repeatable("--unprotect <glob>", "protected files that it may change"),
  repeatable("--allow-failing <test>", "a test that may keep failing"),
];

export const SCORING_FLAGS: Option[] = [
  flag("--rubric <file>", "the criteria, in Markdown or YAML (default: pawl's own)"),
  flag("--target <score>", "the score to reach, out of 100").argParser(score).default(90),
];

export const LIMIT_FLAGS: Option[] = [
  flag("--max-rounds <n>", "the most rounds").argParser(wholeNumberFrom(1)),
  flag("--max-cost <usd>", "the most to spend").argParser(dollars),
  flag("--max-tokens <n>", "the most tokens, read and written").argParser(wholeNumberFrom(1)),
  flag("--max-time <time>", "the most working time, such as 2h").argParser(duration),
  flag("--timeout <time>", "the deadline of one call or check, such as 20m").argParser(duration),
  flag("--concurrency <n>", "the most steps at once").argParser(wholeNumberFrom(1)),
  RESULT_AS_JSON,
];

export function flag(usage: string, description: string): Option {
  return new Option(usage, description);
}

export function repeatable(usage: string, description: string): Option {
  return flag(usage, `${description} (repeatable)`).argParser(collect);
}

function collect(value: string, earlier: string[] = []): string[] {
  if (value.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  return [...earlier, value];
}

export function wholeNumberFrom(least: number): (text: string) => number {
  return (text) => {
    const value = /^\d+([_,]\d{3})*$/.test(text) ? Number(text.replace(/[_,]/g, "")) : -1;
    if (value >= least && Number.isSafeInteger(value)) return value;
    throw new InvalidArgumentError(`Give a whole number from ${least} up.`);
  };
}

function dollars(text: string): number {
  const value = /^\$?\d*\.?\d+$/.test(text) ? Number(text.replace("$", "")) : 0;
  if (value <= 0) throw new InvalidArgumentError("Give an amount above 0, such as 2.50.");
  return value;
}

function score(text: string): number {
  const value = /^\d+(\.\d+)?%?$/.test(text) ? Number.parseFloat(text) : -1;
  if (value < 0 || value > 100) throw new InvalidArgumentError("Give a number from 0 to 100.");
  return value;
}

export function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError("Give a time with its unit, such as 90s, 20m or 2h.");
  return ms;
}

export function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a port from 0 to 65535.");
  return Number(text);
}
