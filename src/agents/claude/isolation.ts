import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { z } from "zod";
import { SECOND } from "../../system/duration.ts";
import { MEGABYTE, readTail, withSlashes } from "../../system/files.ts";
import type { Environment } from "../../system/process.ts";
import { runProcess } from "../../system/run-process.ts";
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
  const { env, ...settings } = login.parse(parseJson(readTail(join(home, "settings.json"), MEGABYTE).trim()));
  const hidden = [...asked, join(home, "skills", skillName)];
  return {
    args: ["--setting-sources", "", "--strict-mcp-config", "--plugin-dir", kit, "--add-dir", kit],
    settings: { ...settings, permissions: { deny: hidden.flatMap(readRules) } },
    // Not on the command line, where any process could read a key. An agent's own `env` in pawl.yaml comes first.
    env: { ...env, ...inherited },
    hidden,
  };
}

/** In a rule an absolute path starts with two slashes, and `C:\Users` is `//c/Users`. */
function readRules(path: string): string[] {
  const posixPath = withSlashes(path).replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`);
  return [`Read(/${posixPath})`, `Read(/${posixPath}/**)`];
}

let canUnshare: boolean | undefined;

/** Many containers have `bwrap` and forbid what it does. There every command of every trial would fail. */
export async function isSandboxReady(): Promise<boolean> {
  if (process.platform !== "linux") return process.platform === "darwin";
  const [bwrap, socat] = ["bwrap", "socat"].map((tool) => which.sync(tool, { nothrow: true }));
  if (!bwrap || !socat) return false;
  const probe = ["--unshare-net", "--unshare-pid", "--ro-bind", "/", "/", "--proc", "/proc", "/bin/sh", "-c", ":"];
  const request = { command: [bwrap, ...probe], cwd: "/", env: process.env, timeoutMs: 10 * SECOND };
  canUnshare ??= (await runProcess(request)).code === 0;
  return canUnshare;
}
