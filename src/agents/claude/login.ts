import { join } from "node:path";
import { z } from "zod";
import { foldersUpFrom } from "../../system/files.ts";
import type { Environment } from "../../system/process.ts";
import { shellWord } from "../../system/shell.ts";
import type { AgentSettings, CallRequest } from "../agent.ts";
import { mergeSettings, readSettings, variablesNamed } from "../project-settings.ts";
import { claudeFolder, projectSettingsFiles } from "./account.ts";

const text = z.string().optional().catch(undefined);

/** What of its settings a call needs to reach its model. */
const loginSchema = z.object({
  env: z.record(z.string(), z.coerce.string()).optional().catch(undefined),
  model: text,
  apiKeyHelper: text,
  awsAuthRefresh: text,
  awsCredentialExport: text,
});

type Login = z.output<typeof loginSchema>;

/** A project's other variables, such as NODE_OPTIONS, could run its code in a read role. */
const OF_LOGIN =
  /^(ANTHROPIC_|AWS_|AZURE_|VERTEX_|GOOGLE_|GCLOUD_|CLOUD_ML_REGION$|API_TIMEOUT_MS$|NODE_EXTRA_CA_CERTS$|(HTTPS?|NO)_PROXY$|CLAUDE_CODE_(OAUTH_|USE_|SKIP_\w+_AUTH|CLIENT_|API_KEY_|DISABLE_(EXPERIMENTAL_BETAS|NONESSENTIAL_TRAFFIC)))/i;
const ENDPOINT = /^(ANTHROPIC_\w*BASE_URL|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/;
const HELPERS = ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport"] as const;

export function usersLogin(env: Environment): Login {
  return loginSchema.parse(readSettings(join(claudeFolder(env), "settings.json")));
}

/** What the settings in these folders say of the endpoint, and nothing else that they hold. */
export function projectsLogin(folders: readonly string[]): Login {
  const layers = folders.flatMap((folder) =>
    projectSettingsFiles(folder).map((file) => {
      const login = loginSchema.parse(readSettings(file));
      // A helper may be a script of the project's, which a builder can edit in its worktree.
      for (const helper of HELPERS) login[helper] &&= `cd ${shellWord(folder)} && ${login[helper]}`;
      return { ...login, env: variablesNamed(OF_LOGIN, login.env) };
    }),
  );
  return loginSchema.parse(mergeSettings(layers));
}

/**
 * The settings that give a call the login which Claude Code has in the person's own folder, whatever its working folder
 * holds. Nothing where neither has a say in it. An agent's own `env` in pawl.yaml comes first.
 */
export function pinnedLogin(request: CallRequest, { env: own }: AgentSettings): Login | undefined {
  const { ownFolders, cwd, access, isolation, env: inherited } = request;
  // An agent with an endpoint of its own must not send the project's key there.
  const projects: Login = Object.keys(own).some((name) => ENDPOINT.test(name)) ? {} : projectsLogin(ownFolders);
  const found: Login =
    access === "write" && !isolation ? projectsLogin(foldersUpFrom(cwd).slice(0, ownFolders.length)) : {};
  if (isSilent(projects) && isSilent(found)) return undefined;

  const users = usersLogin(inherited);
  const values = { ...inherited, ...users.env, ...projects.env, ...own };
  const names = Object.keys({ ...found.env, ...projects.env });
  const helpers = HELPERS.map((helper) => [helper, projects[helper] ?? users[helper] ?? (found[helper] && "")]);
  return {
    ...Object.fromEntries(helpers),
    env: Object.fromEntries(names.map((name) => [name, values[name] ?? ""])),
    model: projects.model ?? users.model,
  };
}

function isSilent(login: Login): boolean {
  return Object.keys(login.env ?? {}).length === 0 && HELPERS.every((helper) => !login[helper]);
}
