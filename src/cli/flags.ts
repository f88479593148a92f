import { InvalidArgumentError, Option } from "commander";
import type { Limits } from "../engine/events.ts";
import { parseDuration } from "../system/duration.ts";

export type LimitFlags = { [Name in keyof Limits]?: number } & { json?: boolean };

/** What every loop takes. */
export interface LoopFlags extends LimitFlags {
  agent?: string;
  model?: string;
}

export const JSON_FLAG: Option = flag("--json", "print JSON");
export const RESULT_AS_JSON: Option = flag("--json", "print the result as JSON, and progress on standard error");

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
  flag("--max-rounds <n>", "the most rounds").argParser(wholeNumber),
  flag("--max-cost <usd>", "the most to spend").argParser(dollars),
  flag("--max-tokens <n>", "the most tokens, read and written").argParser(wholeNumber),
  flag("--max-time <time>", "the most working time, such as 2h").argParser(duration),
  flag("--timeout <time>", "the deadline of one call or check, such as 20m").argParser(duration),
  flag("--concurrency <n>", "the most steps at once").argParser(wholeNumber),
  RESULT_AS_JSON,
];

export function flag(usage: string, description: string): Option {
  return new Option(usage, description);
}

export function repeatable(usage: string, description: string): Option {
  return flag(usage, `${description} (repeatable)`).argParser(collect);
}

/** Only those that were given, so that they can be laid over others. */
export function limitsGiven({ maxRounds, maxCost, maxTokens, maxTime, timeout, concurrency }: LimitFlags): LimitFlags {
  const limits = Object.entries({ maxRounds, maxCost, maxTokens, maxTime, timeout, concurrency });
  return Object.fromEntries(limits.filter(([, value]) => value !== undefined));
}

function collect(value: string, earlier: string[] = []): string[] {
  if (value.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  return [...earlier, value];
}

function wholeNumber(text: string): number {
  const value = /^\d+([_,]\d{3})*$/.test(text) ? Number(text.replace(/[_,]/g, "")) : 0;
  if (value < 1) throw new InvalidArgumentError("Give a whole number from 1 up.");
  return value;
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
