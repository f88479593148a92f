import type { Environment } from "../system/process.ts";
import type { AgentSettings, CallRequest, Driver, Failure, Isolation } from "./agent.ts";
import type { Undo } from "./isolation.ts";
import type { StreamParser } from "./progress.ts";
import type { TokenLog } from "./token-meter.ts";

/** What the runner has to be told about a CLI that prints one JSON event a line. */
export interface Adapter {
  /** `request.env` already holds the agent's own variables. */
  launch(request: CallRequest, settings: AgentSettings): Invocation | Failure | Promise<Invocation | Failure>;
  parser: StreamParser;
  tokenLog?: TokenLog;
  /** A tool by which the model gives its reply, and which so begins no further work. */
  replyTool?: string;
  loginHint: string;
  endpoint?: Driver["endpoint"];
  /** Readies the working folder of a call in isolation, where flags are not enough. */
  prepare?(request: CallRequest, isolation: Isolation): Undo[];
}

export interface Invocation {
  /** Everything after the agent's `command`, the config's `args` included. */
  args: string[];
  prompt: string;
  /** Its standard input, where that is not the prompt as it stands. */
  input?: string;
  env?: Environment;
  withoutWebSearch?: boolean;
  /** It will tell the cost at the end, so until then its tokens are not of unknown cost. */
  tellsCostLater?: boolean;
  /** The arguments of a further start that tidies up after one which did not exit by itself. */
  afterCut?: string[];
  /**
   * For what belongs neither on a command line nor in a run's records. Fills a folder that lasts as long as the call,
   * and gives the first arguments and the variables that point the CLI at it.
   */
  inPrivate?: ((folder: string) => { args?: string[]; env?: Environment }) | undefined;
}

/** A flag with its value, or nothing where there is no value. */
export function flag(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}
