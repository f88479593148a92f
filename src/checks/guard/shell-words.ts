import { parse } from "shell-quote";
import { withSlashes } from "../../system/files.ts";

/** What may stand before the program in a command. */
const PREFIX = /^(\w+=.*|env|exec|time|npx|cross-env|if|then|do|!)$/s;
const BUILT_IN =
  /^(\[|\.|:|source|export|set|unset|exit|eval|trap|ulimit|umask|wait|for|while|until|case|else|elif|fi|done|esac|\{|\})$/;

/** The words of each command in a line of shell, those of a quoted command such as `sh -c "…"` included. */
export function simpleCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  // On Windows a backslash separates folders, and escapes nothing.
  for (const token of tokens(withSlashes(line))) {
    if (typeof token === "string") commands.at(-1)?.push(token);
    else if ("pattern" in token) commands.at(-1)?.push(token.pattern);
    else if ("op" in token && !/[<>]/.test(token.op)) commands.push([]);
  }
  const quoted = commands.flatMap((words) =>
    words.filter((_, index) => /sh$/.test(words[index - 2] ?? "") && /^-\w?c$/.test(words[index - 1] ?? "")),
  );
  return [...commands, ...quoted.flatMap(simpleCommands)];
}

/** A command's program and its arguments. */
export function withoutPrefix(words: readonly string[]): string[] {
  const start = words.findIndex((word) => !PREFIX.test(word));
  return start < 0 ? [] : words.slice(start);
}

/** The programs that a line needs, as far as that can be told without running it: so not past a `cd`. */
export function programsOf(line: string): string[] {
  const programs = simpleCommands(line).flatMap((words) => words.find((word) => !/^\w+=/.test(word)) || []);
  const turn = programs.findIndex((program) => program === "cd" || BUILT_IN.test(program) || /^(if|!)$/.test(program));
  return turn < 0 ? programs : programs.slice(0, turn);
}

function tokens(line: string): ReturnType<typeof parse> {
  try {
    return parse(line);
  } catch {
    // One line of a longer script need not be valid on its own.
    return line.split(/\s+/);
  }
}
