import { z } from "zod";
import { AGENT_KINDS, CLI_AGENT_NAMES } from "../agents/index.ts";
import { configSchema } from "../config/schema.ts";

type Schema = z.core.JSONSchema.BaseSchema;

/** What an editor and docs/config.md show for a key, by its path. `*` stands for any name. */
const DESCRIPTIONS: Record<string, string> = {
  version: "The version of this file's format. Default: 1.",
  agent: `${CLI_AGENT_NAMES.join(", ")}, or a name under \`agents\`. Default: the first that is installed and logged in.`,
  model: "That agent's model.",
  agents: "Agents by name. Each may also have its own `model`, `prices`, `sandbox`, `writable` and `allowOverage`.",
  "agents.*.type": `One of ${AGENT_KINDS.map(({ type }) => type).join(", ")}. Default: the agent's name.`,
  "agents.*.command": "The program, then its arguments.",
  "agents.*.args": "Added to its command line.",
  "agents.*.env": `Its variables. \${NAME} is read from the environment.`,
  roles: "The `agent` and `model` of a role, such as builder, judge or critic.",
  fallback: "Agents to use while the first choice is unavailable.",
  sandbox:
    "false turns pawl's sandbox off. true puts an agent in its CLI's own, where it has one, which has no network.",
  writable: "Further paths that the sandbox may write.",
  readable: "Paths that the sandbox would otherwise hide.",
  passEnv: "Secret variables that the sandbox would otherwise withhold.",
  allowOverage: "Let an agent go on into paid overage once its plan's limit is reached.",
  prices: "US dollars for a million `input`, `cachedInput` and `output` tokens, by model or by agent.",
  checks: "Commands that must pass.",
  format: "Commands that run on a builder's work before the checks. What they change is part of the work.",
  start: "The command that starts the app, which a tester then uses in verify and iterate.",
  ready: "The port that the app opens, or text that it prints, once it has started.",
  protect: "Globs of files that the builder may not change.",
  unprotect: "Globs of protected files that it may change.",
  setup: "A command that prepares a worktree.",
  copy: "Ignored files that a worktree needs.",
  notify: "Commands that read the result as JSON when a run ends, is blocked or starts waiting.",
  executor: "Where calls and checks run. Its `type` is local or temporal.",
  "executor.address": "The Temporal server.",
  "executor.namespace": "Its namespace.",
  "executor.taskQueue": "Use one for each project.",
  "executor.remote": "The git remote through which commits and results travel.",
  "executor.shareUncommitted": "Allow uncommitted files to be sent there.",
  "executor.tls": "true, or the `ca`, `cert` and `key` PEM files. It is on with an `apiKey`.",
  "executor.apiKey": `A variable, such as \${TEMPORAL_API_KEY}.`,
  "executor.heartbeat": "How long a worker may be silent before its step goes to another. Default: 30s.",
  reflect: "When rules are promoted and expire.",
  "reflect.promoteAfter": "How many sessions must show a pattern for its rule to become a lesson. Default: 3.",
  "reflect.withinDays": "How close together those sessions must lie.",
  "reflect.expireAfterDays": "A correction expires when its situation has not arisen on this many days with sessions.",
  "reflect.shared": "Put the rules in the team's instruction file.",
  limits: "The limits of a run. Flags win over them.",
  "limits.maxRounds": "The most rounds.",
  "limits.maxCost": "The most to spend, in US dollars.",
  "limits.maxTokens": "The most tokens, read and written.",
  "limits.maxTime": "The most working time, such as 2h.",
  "limits.timeout": "The deadline of one call or check, such as 20m.",
  "limits.concurrency": "The most steps at once.",
};

/** The config's schema for editors, in draft 7, which they all read. */
export function configJsonSchema(): Schema {
  const schema = z.toJSONSchema(configSchema, { io: "input", target: "draft-7", override: admitSingleItem });
  return { title: "pawl.yaml", ...described(schema, []) };
}

/** zod shows only the list that `listOf` makes, and not the single item that it also takes. */
function admitSingleItem({ zodSchema, jsonSchema }: { zodSchema: z.core.$ZodType; jsonSchema: Schema }): void {
  const { type, items } = jsonSchema;
  if (!(zodSchema instanceof z.core.$ZodPipe) || type !== "array" || typeof items !== "object") return;
  if (Array.isArray(items)) return;
  delete jsonSchema.type;
  delete jsonSchema.items;
  jsonSchema.anyOf = [{ type, items }, items];
}

function described(schema: Schema, path: string[]): Schema {
  const { properties, additionalProperties } = schema;
  const below = (key: string, part: Schema | boolean): Schema | boolean =>
    typeof part === "boolean" ? part : described(part, [...path, key]);
  return {
    description: DESCRIPTIONS[path.join(".")],
    ...schema,
    properties:
      properties && Object.fromEntries(Object.entries(properties).map(([key, part]) => [key, below(key, part)])),
    additionalProperties: additionalProperties && below("*", additionalProperties),
  };
}
