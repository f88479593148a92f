import type { Decision, Matter } from "../../command/aftermath.ts";
import { sha256 } from "../../system/hash.ts";
import { shellWord } from "../../system/shell.ts";
import { spelledOut } from "../../system/text.ts";
import type { MatterView } from "../views.ts";

/** Each decision gets an id, which is all that the page sends back. Nothing that would be obeyed is left unseen. */
export function viewOfMatter(matter: Matter): MatterView {
  const { decisions, subject, facts, warning, ...rest } = matter;
  return {
    ...rest,
    subject: spelledOut(subject),
    facts: facts.flatMap(([name, text]) => (text ? [[name, spelledOut(text)]] : [])),
    warning: warning && spelledOut(warning),
    offers: decisions.map((decision) => {
      const { command: _, words: __, version: ___, ...shown } = decision;
      const lines = commandsOf(matter, decision, "NOTE").map((words) => ["pawl", ...words].map(shellWord).join(" "));
      return { ...shown, id: idOf(matter, decision), commandLine: spelledOut(lines.join(" && ")) };
    }),
  };
}

/** Of all that the person is shown, so it names nothing once any of that has changed, or once it has been done. */
export function idOf({ subject, facts, warning }: Matter, decision: Decision): string {
  return sha256(JSON.stringify([subject, facts, warning, decision]), 32);
}

/** pawl's arguments, for each command in turn. */
export function commandsOf(
  { run = "" }: Matter,
  { command, words = [], takesNote }: Decision,
  note: string,
): string[][] {
  return [
    ...(takesNote ? [["steer", ...asArguments([run, note])]] : []),
    ...(command.length > 0 ? [[...command, ...asArguments(words)]] : []),
  ];
}

function asArguments(words: string[]): string[] {
  return words.some((word) => word.startsWith("-")) ? ["--", ...words] : words;
}
