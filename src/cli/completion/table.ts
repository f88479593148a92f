import { CLI_AGENT_NAMES } from "../../agents/index.ts";
import type { Declaration } from "../../command/declaration.ts";
import type { Offer } from "../../command/values.ts";
import { helpOf } from "../flags.ts";

/** An offer as a shell's script makes it. */
export type ShellOffer = Exclude<Offer, "agents" | "shells">;

export interface Completion {
  name: string;
  summary: string;
  argument: ShellOffer;
  /** `value` is absent for a flag that takes none. */
  flags: { name: string; summary: string; value?: ShellOffer }[];
}

/** Read from the same declarations as `--help`, so that the two cannot differ. */
export function completionOf({ name, summary, args = [], flags }: Declaration, shells: string[]): Completion {
  const spelledOut = (offer: Offer = []): ShellOffer =>
    offer === "agents" ? CLI_AGENT_NAMES : offer === "shells" ? shells : offer;
  return {
    name,
    summary,
    argument: spelledOut(args.find(({ offer }) => offer)?.offer),
    flags: [
      ...Object.entries(flags).map(([flag, spec]) => ({
        name: flag,
        summary: helpOf(spec),
        value: spec.takes && spelledOut(spec.takes.offer),
      })),
      { name: "--help", summary: "show the flags and an example" },
    ],
  };
}
