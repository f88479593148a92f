import { existsSync } from "node:fs";
import { join } from "node:path";
import { asFields, type Fields } from "../../system/fields.ts";
import type { Environment } from "../../system/process.ts";
import { homeOf } from "../home.ts";
import { readPlainJson } from "../plain-files.ts";
import type { Account } from "../profile.ts";

/** Each outranks a subscription. */
const METERED = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/;

export function claudeFolder(env: Environment = process.env): string {
  return env.CLAUDE_CONFIG_DIR || join(homeOf(env), ".claude");
}

/** The user's and then those of these folders. A later one wins. */
export function settingsFiles(env: Environment, folders: readonly string[]): string[] {
  return [join(claudeFolder(env), "settings.json"), ...folders.flatMap(projectSettingsFiles)];
}

export function projectSettingsFiles(folder: string): string[] {
  return ["settings.json", "settings.local.json"].map((name) => join(folder, ".claude", name));
}

export function account(given: Environment, folders: readonly string[]): Account {
  const layers = settingsFiles(given, folders).map(readPlainJson);
  const env: Fields = Object.assign({}, given, ...layers.map((layer) => asFields(layer.env)));
  const hasKey = Object.entries(env).some(([name, value]) => METERED.test(name) && value && value !== "0");
  if (hasKey || layers.some(({ apiKeyHelper }) => apiKeyHelper)) return "metered";
  if (env.CLAUDE_CODE_OAUTH_TOKEN) return "subscription";

  const { primaryApiKey, oauthAccount } = readPlainJson(join(given.CLAUDE_CONFIG_DIR || homeOf(given), ".claude.json"));
  if (primaryApiKey) return "metered";
  return oauthAccount || existsSync(join(claudeFolder(given), ".credentials.json")) ? "subscription" : "none";
}
