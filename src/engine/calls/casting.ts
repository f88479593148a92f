import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { closest } from "fastest-levenshtein";
import which from "which";
import type { AgentSettings } from "../../agents/agent.ts";
import { AGENT_KINDS, CLI_AGENT_NAMES, CLI_AGENTS } from "../../agents/index.ts";
import type { AgentKind } from "../../agents/profile.ts";
import type { Config, Prices } from "../../config/schema.ts";
import { PawlError } from "../../system/errors.ts";
import { withSlashes } from "../../system/files.ts";
import type { AnyRole } from "./role.ts";

const NAMES_MODEL = /^(-m$|--model(=|$)|model=)/;

/** An agent of the config, ready to be called. */
export interface ConfiguredAgent {
  name: string;
  kind: AgentKind;
  settings: AgentSettings;
}

/** Who may play a role. */
export interface Player {
  agent: string;
  model: string | undefined;
  /** Where `model` is a small one that pawl prefers: who plays if that is not there. */
  usual?: Player;
  /** A small model would have done, and it is known not to be there. */
  withoutSmallModel?: boolean;
}

/** Who plays a role first, and how well they can be kept apart from the person's files. */
export interface Casting extends Player {
  /** The agent's kind: its `type` in the config. */
  type: string;
  sandbox: "on" | "off" | "none";
  /** A warning of what a call in isolation cannot keep from this agent. */
  isolationGap?: string;
}

/** The first that is logged in, else the first that may be, else the first. */
export function installedAgent(folders: readonly string[] = [process.cwd()]): string | undefined {
  const installed = CLI_AGENTS.filter(({ cli }) => which.sync(cli.program, { nothrow: true }));
  if (installed.length < 2) return installed[0]?.type;
  const doubts = installed.map(({ account }) => ["unknown", "none"].indexOf(account?.(process.env, folders) ?? ""));
  return installed[doubts.indexOf(Math.min(...doubts))]?.type;
}

/** The one that the config names, else one that is installed, else the first that the config defines. */
export function defaultAgent(config: Config, folders?: readonly string[]): string {
  const name = config.agent ?? installedAgent(folders) ?? Object.keys(config.agents)[0];
  if (name !== undefined) return name;
  const choices = CLI_AGENTS.map(({ cli }) => `  ${cli.title}: ${cli.installCommand}`);
  const hint = ["Install one, or define your own under `agents:` in pawl.yaml.", ...choices].join("\n");
  throw new PawlError("surroundings", "No coding agent was found on the PATH.", hint);
}

export function configuredAgent(config: Config, name: string, projectHome: string): ConfiguredAgent {
  const entry = Object.hasOwn(config.agents, name) ? config.agents[name] : undefined;
  const kind = kindOf(config, name);
  const command = entry?.command ?? (kind.cli && [kind.cli.program]);
  if (!command) throw new PawlError("usage", `Agent "${name}" needs a \`command\` under \`agents:\` in pawl.yaml.`);
  const fill = (text: string): string => withVariables(text, name);
  const sandbox = kind.hasSandbox && (entry?.sandbox ?? config.sandbox ?? false);
  return {
    name,
    kind,
    settings: {
      command: command.map(fill).map((word, index) => ownFile(word, index, projectHome)),
      args: (entry?.args ?? []).map(fill),
      env: Object.fromEntries(Object.entries(entry?.env ?? {}).map(([variable, value]) => [variable, fill(value)])),
      sandbox,
      allowOverage: entry?.allowOverage ?? config.allowOverage ?? false,
    },
  };
}

/**
 * The first choice for a role, then its fallbacks. `peers` are the agents that the loop's roles name. They stand in for
 * one of their own where nobody has cast the role, or its limit would hold up the others' work at the judge.
 */
export function playersOf(config: Config, role: AnyRole, projectHome: string, peers: string[] = []): Player[] {
  const casting = config.roles[role.name] ?? config.roles[role.formerName ?? role.name.split(":")[0] ?? ""];
  const cast = casting?.agent ?? defaultAgent(config);
  const standIns = !role.agent && !casting?.agent && peers.includes(cast) ? peers : [];
  const fallbacks = role.isMeasured ? [] : [...config.fallback, ...standIns];
  return [...new Set([role.agent ?? cast, ...fallbacks])].map((agent) => {
    const player = playerOf(config, agent, role, projectHome);
    // A role's model is one of its own agent's, and would mean nothing to another.
    return agent === cast && casting?.model ? { agent, model: casting.model } : player;
  });
}

export function castingOf(config: Config, role: AnyRole, projectHome: string): Casting {
  const [{ agent = "", model } = {}] = playersOf(config, role, projectHome);
  const { type, hasSandbox, isolationGap } = kindOf(config, agent);
  const isOn = config.sandbox !== false || configuredAgent(config, agent, projectHome).settings.sandbox;
  const sandbox = isOn ? "on" : hasSandbox ? "off" : "none";
  return { agent, model, type, sandbox, isolationGap };
}

export function playerOf(config: Config, agent: string, role: { small?: boolean }, projectHome: string): Player {
  const { kind, settings } = configuredAgent(config, agent, projectHome);
  const usual = (agent === defaultAgent(config) ? config.model : undefined) ?? config.agents[agent]?.model;
  if (!role.small || !kind.smallModel) return { agent, model: usual };

  const { builder } = config.roles;
  const builders = (builder?.agent ?? defaultAgent(config)) === agent ? builder?.model : undefined;
  const large = { agent, model: usual ?? builders };
  // Another provider behind a known CLI has none of that CLI's models.
  const isPinned = (large.model && hasOwnEndpoint(config, agent)) || settings.args.some((arg) => NAMES_MODEL.test(arg));
  const model = isPinned ? undefined : kind.smallModel(settings, large.model);
  if (model === undefined) return { ...large, withoutSmallModel: true };
  return model === large.model ? large : { agent, model, usual: large };
}

/** A small model that has no price is taken to cost what the usual one does. */
export function pricesOf(config: Config, { agent, model, usual }: Player): Prices | undefined {
  const own = config.prices[model ?? agent] ?? config.agents[agent]?.prices ?? config.prices[agent];
  return own ?? (usual && pricesOf(config, usual));
}

export function hasOwnEndpoint(config: Config, agent: string): boolean {
  return Object.keys(config.agents[agent]?.env ?? {}).some((variable) => variable.endsWith("BASE_URL"));
}

function kindOf(config: Config, name: string): AgentKind {
  const isDefined = Object.hasOwn(config.agents, name);
  const type = config.agents[name]?.type ?? name;
  const kind = AGENT_KINDS.find((known) => known.type === type);
  if (kind) return kind;
  const types = AGENT_KINDS.map((known) => known.type);
  if (isDefined) {
    const problem = config.agents[name]?.type ? `has the unknown type "${type}"` : "needs a `type`";
    throw new PawlError("usage", `Agent "${name}" in pawl.yaml ${problem}.`, `The types are: ${types.join(", ")}.`);
  }
  const names = [...CLI_AGENT_NAMES, ...Object.keys(config.agents)];
  throw new PawlError(
    "usage",
    `There is no agent "${name}". The nearest is "${closest(name, names)}".`,
    `Known: ${names.join(", ")}.`,
  );
}

/** Filled in at each call, so that no key is ever written to a run's records. */
function withVariables(text: string, agent: string): string {
  return text.replace(/\$\{(\w+)\}/g, (_, variable: string) => {
    const value = process.env[variable];
    if (value !== undefined) return value;
    throw new PawlError("usage", `Agent "${agent}" in pawl.yaml needs the variable ${variable}, which is not set.`);
  });
}

/** An agent's own script is run from the person's folder, where a builder's edits do not reach the judge. */
function ownFile(word: string, index: number, projectHome: string): string {
  const looksLikeFile = index === 0 ? withSlashes(word).includes("/") : /\.\w+$/.test(word);
  return looksLikeFile && existsSync(resolve(projectHome, word)) ? resolve(projectHome, word) : word;
}
