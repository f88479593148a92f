import type { Option } from "commander";
import { AGENT_KINDS } from "../../agents/index.ts";
import { LOOPS } from "../loops.ts";
import type { CommandSpec } from "../specs/spec.ts";

/** What can be offered for an argument, or for a flag's value. */
export type Offer = "files" | "runs" | string[];

export interface Completion {
  name: string;
  summary: string;
  argument: Offer;
  /** `value` is absent for a flag that takes none. */
  flags: { name: string; summary: string; value?: Offer }[];
}

/** Read from the same specs as `--help`, so that the two cannot differ. */
export function completionOf({ usage, summary, flags = [] }: CommandSpec, shells: string[]): Completion {
  const offers: [RegExp, Offer][] = [
    [/\[run\]/, "runs"],
    [/[<[](path|dir|.*file)/i, "files"],
    [/\[loop\]/, [...LOOPS.keys()]],
    [/<shell>/, shells],
    [/^lessons /, ["forget", "approve", "undo"]],
    [/^iterate /, ["all"]],
  ];
  return {
    name: usage.replace(/ .*/, ""),
    summary,
    argument: offers.find(([pattern]) => pattern.test(usage))?.[1] ?? [],
    flags: [
      ...flags.map((flag) => ({ name: flag.long ?? "", summary: flag.description, value: offerFor(flag) })),
      { name: "--help", summary: "show the flags and an example" },
    ],
  };
}

function offerFor({ long, flags, required, optional, argChoices }: Option): Offer | undefined {
  if (!required && !optional) return undefined;
  if (argChoices) return argChoices;
  if (long === "--agent") return AGENT_KINDS.flatMap(({ cli, type }) => (cli ? type : []));
  return /[<[](file|path|glob|dir)/.test(flags) ? "files" : [];
}
