import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { MEGABYTE, readTail, withSlashes } from "../../system/files.ts";
import type { Environment } from "../../system/process.ts";
import { parseJson } from "../../system/text.ts";
import type { Isolation } from "../agent.ts";
import { claudeFolder } from "./index.ts";

interface IsolatedLaunch {
  args: string[];
  settings: object;
  env: Environment;
  hidden: string[];
}

const text = z.string().optional().catch(undefined);

/** What of the person's settings a call needs to reach their model. */
const login = z
  .object({
    env: z.record(z.string(), z.coerce.string()).optional().catch(undefined),
    model: text,
    apiKeyHelper: text,
    awsAuthRefresh: text,
    awsCredentialExport: text,
  })
  .catch({});

/** Claude Code with none of the person's skills, instructions or servers. The kit is a plugin, empty or not. */
export function isolate({ kit, skillName, hidden: asked }: Isolation, inherited: Environment): IsolatedLaunch {
  mkdirSync(join(kit, ".claude-plugin"), { recursive: true });
  writeFileSync(join(kit, ".claude-plugin", "plugin.json"), JSON.stringify({ name: "local" }));
  const home = claudeFolder(inherited);
  const { env, ...settings } = usersLogin(inherited);
  const hidden = [...asked, join(home, "skills", skillName)];
  return {
    args: ["--setting-sources", "", "--strict-mcp-config", "--plugin-dir", kit, "--add-dir", kit],
    settings,
    // Not on the command line, where any process could read a key. An agent's own `env` in pawl.yaml comes first.
    env: { ...env, ...inherited },
    hidden,
  };
}

export function usersLogin(env: Environment): z.output<typeof login> {
  return login.parse(parseJson(readTail(join(claudeFolder(env), "settings.json"), MEGABYTE).trim()));
}

/** In a rule an absolute path starts with two slashes, and `C:\Users` is `//c/Users`. */
export function readRules(path: string): string[] {
  const posixPath = withSlashes(path).replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`);
  return [`Read(/${posixPath})`, `Read(/${posixPath}/**)`];
}
