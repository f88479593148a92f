import { claude } from "./claude.ts";
import { command } from "./command.ts";
import type { AgentKind } from "./kind.ts";

/** In order of preference: the default agent is the first whose CLI is installed. */
export const AGENT_KINDS: AgentKind[] = [claude, command];
