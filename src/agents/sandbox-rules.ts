import { homedir } from "node:os";
import { join } from "node:path";
import { configHome } from "../config/folders.ts";
import type { Environment } from "../system/process.ts";
import { makeFolder } from "../system/sandbox/caches.ts";
import type { SandboxRules } from "../system/sandbox/sandbox.ts";
import type { AgentSettings, Cloud } from "./agent.ts";
import { AGENTS, CLI_AGENTS } from "./index.ts";
import type { AgentKind } from "./profile.ts";

/** The keys of model vendors that have no agent of their own here. Any agent may be pointed at one. */
const VENDORS =
  /^(AZURE_OPENAI|OPENROUTER|MISTRAL|GROQ|DEEPSEEK|XAI|TOGETHER|FIREWORKS|CEREBRAS|COHERE|PERPLEXITY|MOONSHOT|MINIMAX|ZAI|ZHIPU|DASHSCOPE|OLLAMA|AI_GATEWAY|LITELLM|GOOGLE_GENERATIVE_AI)_API_KEY$|^AWS_BEARER_TOKEN_BEDROCK$/;

const CLOUDS: Record<Cloud, (env: Environment) => Partial<SandboxRules>> = {
  aws: (env) => ({
    passEnv: [/^AWS_/],
    readable: [join(homedir(), ".aws"), ...given(env.AWS_SHARED_CREDENTIALS_FILE)],
    writable: [join(homedir(), ".aws", "sso", "cache")],
  }),
  google: (env) => ({
    passEnv: ["GOOGLE_APPLICATION_CREDENTIALS"],
    readable: [env.CLOUDSDK_CONFIG || join(configHome(), "gcloud"), ...given(env.GOOGLE_APPLICATION_CREDENTIALS)],
  }),
};

export const VENDOR_KEYS: RegExp[] = [VENDORS, ...AGENTS.flatMap(({ variables }) => variables?.keys ?? [])];

export function loginFilesOfAll(): string[] {
  return AGENTS.flatMap(({ storage }) => storage?.(process.env).logins ?? []);
}

/** Where the person may have installed a skill of this name. */
export function installedSkillPaths(name: string): string[] {
  const folders = AGENTS.flatMap(({ storage }) => {
    const { state = [], required = [] } = storage?.(process.env) ?? {};
    return [...state, ...required];
  });
  return [join(homedir(), ".agents"), ...folders].map((folder) => join(folder, "skills", name));
}

/** What an agent needs beyond a check: its own state, and its way to its model. */
export async function agentRules(
  kind: AgentKind,
  settings: AgentSettings,
  ownFolders: readonly string[],
): Promise<Partial<SandboxRules>[]> {
  const env = { ...process.env, ...settings.env };
  // An agent of the person's own is often a known CLI, or a wrapper that is named after it.
  const runs = (program: string): boolean =>
    settings.command.some((word) => new RegExp(`(^|/)${program}(?![a-z])[^/]*$`).test(word));
  const clis = kind.cli ? [kind] : CLI_AGENTS.filter(({ cli }) => runs(cli.program));
  const rules: Partial<SandboxRules>[] = [{ passEnv: [...VENDOR_KEYS, ...Object.keys(settings.env)] }];
  for (const cli of clis) {
    const { state = [], required = [], needsWhole, settings: own = [], logins = [] } = cli.storage?.(env) ?? {};
    const { variables = [], clouds = {} } = (await cli.loadDriver()).endpoint?.(env, ownFolders) ?? {};
    for (const folder of required) makeFolder(folder);
    rules.push(
      { shared: state.filter(makeFolder), whole: needsWhole ? state : [], settings: own, readable: logins },
      { passEnv: variables, temporaryEnv: cli.variables?.temporary ?? [] },
      ...[clouds.aws && CLOUDS.aws, clouds.google && CLOUDS.google].map((rulesOf) => (rulesOf ? rulesOf(env) : {})),
    );
  }
  return rules;
}

function given(path: string | undefined): string[] {
  return path ? [path] : [];
}
