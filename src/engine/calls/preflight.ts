import which from "which";
import type { Config } from "../../config/schema.ts";
import { PawlError } from "../../system/errors.ts";
import { type ConfiguredAgent, configuredAgent, type Player, playersOf, pricesOf } from "./casting.ts";
import type { AnyRole } from "./role.ts";

/** Finds now, while the person is still there, what would otherwise end the run at its first call. */
export function requireAgents(config: Config, roles: readonly AnyRole[], projectHome: string): void {
  for (const { agent } of roles.flatMap((role) => playersOf(config, role, projectHome))) {
    findProgram(configuredAgent(config, agent, projectHome));
  }
}

export function findProgram({ name, kind, settings }: ConfiguredAgent): string {
  const [program = ""] = settings.command;
  const path = which.sync(program, { nothrow: true, path: settings.env.PATH });
  if (path) return path;
  const hint = kind.cli ? `Install it: ${kind.cli.installCommand}` : "Correct its `command` in pawl.yaml.";
  throw new PawlError("surroundings", `Agent "${name}" cannot start: there is no program ${program}.`, hint);
}

/** The agents among those that may be called whose cost pawl would not know. */
export function agentsOfUnknownCost(config: Config, roles: readonly AnyRole[], projectHome: string): string[] {
  const isKnown = (player: Player): boolean => {
    const { kind } = configuredAgent(config, player.agent, projectHome);
    return kind.reportsCost || (kind.loadParser !== undefined && pricesOf(config, player) !== undefined);
  };
  const players = roles.flatMap((role) => playersOf(config, role, projectHome));
  return [...new Set(players.filter((player) => !isKnown(player)).map(({ agent }) => agent))];
}

/** A limit that the person asked for and that could not be kept is worse than none. */
export function requireKnownCost(config: Config, roles: readonly AnyRole[], projectHome: string): void {
  const [agent] = agentsOfUnknownCost(config, roles, projectHome);
  if (agent === undefined) return;
  throw new PawlError(
    "usage",
    `--max-cost cannot be kept: agent "${agent}" does not report what it costs.`,
    "Limit the run with --max-tokens or --max-rounds instead, or give `prices` in pawl.yaml. A command agent reports no tokens either.",
  );
}
