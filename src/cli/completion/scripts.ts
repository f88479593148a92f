import { posixWord } from "../../system/shell.ts";
import type { Completion, ShellOffer } from "./table.ts";

const RUN_IDS = "pawl runs --ids 2>/dev/null";

/** By shell. */
export const SCRIPTS: Map<string, (commands: Completion[]) => string> = new Map([
  ["bash", bash],
  ["zsh", zsh],
  ["fish", fish],
]);

function bash(commands: Completion[]): string {
  const offer = (what: ShellOffer): string =>
    what === "files"
      ? "compopt -o default 2>/dev/null"
      : `words="${what === "runs" ? `$(${RUN_IDS})` : what.join(" ")}"`;
  const cases = commands.flatMap(({ name, argument, flags }) => [
    ...flags.flatMap(({ name: flag, value }) => (value ? `${name},${flag},*) ${offer(value)} ;;` : [])),
    `${name},*,-*) ${offer(flags.map((flag) => flag.name))} ;;`,
    `${name},*) ${offer(argument)} ;;`,
  ]);
  return `_pawl() {
  local word=\${COMP_WORDS[COMP_CWORD]} words=
  if ((COMP_CWORD == 1)); then ${offer([...commands.map(({ name }) => name), "--help", "--version"])}
  else case "\${COMP_WORDS[1]},\${COMP_WORDS[COMP_CWORD - 1]},$word" in
    ${cases.join("\n    ")}
  esac fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -F _pawl pawl`;
}

function zsh(commands: Completion[]): string {
  const offer = (what: ShellOffer): string =>
    what === "files" ? "_files" : what === "runs" ? `{compadd -- $(${RUN_IDS})}` : `(${what.join(" ")})`;
  const cases = commands.map(({ name, argument, flags }) => {
    const specs = flags.map(
      ({ name, summary, value }) =>
        `*${name}[${summary.replace(/[[\]:]/g, "\\$&")}]${value ? `: :${offer(value)}` : ""}`,
    );
    return `${name}) _arguments ${[...specs, `*: :${offer(argument)}`].map(posixWord).join(" ")} ;;`;
  });
  return `#compdef pawl
_pawl() {
  local -a subcommands=(${commands.map(({ name, summary }) => posixWord(`${name}:${summary}`)).join(" ")})
  if ((CURRENT == 2)); then _describe command subcommands; return; fi
  shift words
  ((CURRENT--))
  case $words[1] in
    ${cases.join("\n    ")}
  esac
}
if [[ $funcstack[1] == _pawl ]]; then _pawl "$@"; else compdef _pawl pawl; fi`;
}

function fish(commands: Completion[]): string {
  const offer = (what: ShellOffer): string[] =>
    what === "files" ? ["-F"] : ["-f", "-a", what === "runs" ? `(${RUN_IDS})` : what.join(" ")];
  const rules = commands.flatMap(({ name, summary, argument, flags }) => {
    const within = ["-n", `__pawl_is ${name}`];
    return [
      ["-n", "__fish_use_subcommand", "-f", "-a", name, "-d", summary],
      [...within, ...offer(argument)],
      ...flags.map((flag) => {
        const value = flag.value ? ["-r", ...offer(flag.value)] : [];
        return [...within, "-l", flag.name.slice(2), "-d", flag.summary, ...value];
      }),
    ];
  });
  return `function __pawl_is
  set -l words (commandline -opc)
  test "$words[2]" = $argv[1]
end
${rules.map((rule) => `complete -c pawl ${rule.map(posixWord).join(" ")}`).join("\n")}`;
}
