/** `all` is a task such as `make check`, which stands for the others. */
export type CheckKind = "test" | "build" | "lint" | "all";

/** One simple command of a command line. */
export interface Command {
  program: string;
  /** The program with its subcommand or task: `git push`, `npm run lint`. */
  name: string;
  /** Its arguments, but for options, assignments, redirections and quoted text. */
  operands: string[];
  check: CheckKind | undefined;
  /** Whether something later decides the line's exit code, as after `|`, `;` or `||`. */
  isMasked: boolean;
}

const HEREDOC = /<<-?\s*['"]?(\w+)['"]?([^\n]*)\n.*?(?:\n\s*\1\b|$)/gs;
const QUOTED = /"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'/gs;
const OPERATOR = /\s*(&&|\|\||\|&?|[;\n])\s*/;
const WRAPPER =
  /^(?:[({]\s*|(?:\w+=\S*|sudo|time|env|do|then|nice|xargs|timeout \S+|(?:npx|bunx|uvx)(?: -\S+)*|(?:uv|poetry|pipenv|pdm) run|(?:npm|pnpm|yarn|bundle) exec|\S*python[\d.]* -m) +)+/;
const TASK_RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|make|just|mise|task|turbo|nx|cargo|go|dotnet|mvnw?|gradlew?|swift|mix|rake|composer|bazel|flutter|zig|sbt)$/;
const HAS_SUBCOMMANDS = /^(?:git|gh|docker|kubectl|pip3?|uv|poetry|brew|apt(?:-get)?|terraform|aws|gcloud|helm)$/;
const INTERPRETER = /^(?:node|tsx|python[\d.]*|ruby|php|bash|sh|zsh)$/;
const OPTION_WITH_VALUE = /^(?:-[CFw]|--(?:prefix|filter|cwd|dir|workspace))$/;

const TASKS: [CheckKind, RegExp][] = [
  ["test", /^(?:t|nextest|(?:.*[:_-])?(?:tests?|spec|e2e)(?:[:_-].*)?)$/],
  ["lint", /^(?:clippy|vet|analyze|eslint|(?:.*[:_-])?lint(?:[:_-].*)?|(?:fmt|format)[:_-]check)$/],
  ["build", /^(?:build|compile|package|assemble|type-?check|tsc)(?:[:_-].*)?$/],
  ["all", /^(?:check|verify|validate)(?:[:_-].*)?$/],
];
const PROGRAMS: [CheckKind, RegExp][] = [
  ["test", /^(?:pytest|unittest|tox|nox|jest|vitest|mocha|ava|playwright|rspec|phpunit|ctest|gotestsum|bats)$/],
  ["lint", /^(?:\w+lint|golangci-lint|biome|ruff|flake8|rubocop|shellcheck|staticcheck|pre-commit)$/],
  ["build", /^(?:tsc|mypy|pyright|webpack|gcc|g\+\+|clang|javac|rustc|ninja|xcodebuild)$/],
];

/** The commands of a shell line. It only has to name them, so quoted text and here-documents are dropped. */
export function commandsOf(line: string): Command[] {
  const parts = line.replace(HEREDOC, "$2").replace(QUOTED, "''").replaceAll("\\\n", " ").trim().split(OPERATOR);
  const lastMask = parts.findLastIndex((part, index) => index % 2 === 1 && part !== "&&" && parts[index + 1]);
  return parts.flatMap((part, index) =>
    index % 2 === 0 && part && !part.startsWith("#") ? [{ ...identify(part), isMasked: index < lastMask }] : [],
  );
}

function identify(command: string): Omit<Command, "isMasked"> {
  const [path = "", ...args] = command.replace(WRAPPER, "").split(/[\s)]+/, 12);
  const program = lastSegment(path);
  const operands = args.filter(
    (arg, index) => /^[\w./][^<>=]*$/.test(arg) && !OPTION_WITH_VALUE.test(args[index - 1] ?? ""),
  );
  const [first = "", second = ""] = operands;

  if (TASK_RUNNER.test(program)) {
    const isIndirect = /^(?:run|run-script|clean)$/.test(first);
    const task = isIndirect ? second : first;
    const check = program === "make" && !first ? "build" : (kindIn(TASKS, task) ?? kindIn(PROGRAMS, task));
    return {
      program,
      operands,
      name: [program, isIndirect && first, lastSegment(task)].filter(Boolean).join(" "),
      check,
    };
  }
  if (INTERPRETER.test(program)) {
    if (args.includes("--test")) return { program, operands, name: `${program} --test`, check: "test" };
    return { program, operands, name: `${program} ${lastSegment(first)}`.trim(), check: scriptKind(first) };
  }
  if (HAS_SUBCOMMANDS.test(program)) return { program, operands, name: `${program} ${first}`.trim(), check: undefined };
  const check = kindIn(PROGRAMS, program) ?? (path.includes("/") ? scriptKind(path) : undefined);
  return { program, operands, name: program, check: args.includes("--version") ? undefined : check };
}

/** By its name: `scripts/lint.sh`, `run_tests.py`, `date.test.mjs`. */
function scriptKind(path: string): CheckKind | undefined {
  const name = /^(?:run[_-]?|.+\.)?(test|lint|build|check)s?(?:_\w+\.py|\.\w+)?$/.exec(lastSegment(path))?.[1];
  return name ? kindIn(TASKS, name) : undefined;
}

function kindIn(table: [CheckKind, RegExp][], word: string): CheckKind | undefined {
  return table.find(([, pattern]) => pattern.test(word))?.[0];
}

function lastSegment(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
