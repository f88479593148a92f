import type { Agent } from "./agent.ts";

/** One agent from the config, with its `${VARIABLES}` filled in and its defaults applied. */
export interface AgentSettings {
  /** The program and its first arguments: the config's `command`, or else the kind's own program. */
  command: string[];
  args: string[];
  env: Record<string, string>;
  sandbox: boolean;
  allowOverage: boolean;
}

/** A value of `type:` in the config. */
export interface AgentKind {
  type: string;
  /** Absent where the config has to give a `command`. */
  cli?: Cli;
  /** For roles that need no large model. */
  smallModel?(settings: AgentSettings): string | undefined;
  reportsCost: boolean;
  hasSandbox: boolean;
  /** Whether that sandbox can be counted on here, when nobody has asked for it. */
  isSandboxReady?(settings: AgentSettings): boolean | Promise<boolean>;
  create(settings: AgentSettings): Agent;
}

interface Cli {
  program: string;
  /** As people know it: `Claude Code`. */
  title: string;
  installCommand: string;
  /** The version that the conformance suite runs against. */
  testedVersion: string;
}
