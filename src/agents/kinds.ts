import { acp } from "./acp.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { command } from "./command.ts";
import { gemini } from "./gemini.ts";
import type { AgentKind } from "./kind.ts";
import { opencode } from "./opencode.ts";

/** In order of preference: the default agent is the first whose CLI is installed. */
export const AGENT_KINDS: AgentKind[] = [claude, codex, gemini, opencode, acp, command];
