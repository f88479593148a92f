import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../system/process.ts";
import { type GitPlace, gitList } from "../git.ts";

export interface SupplySite {
  source: GitPlace;
  worktree: GitPlace;
  base: string;
  copy: string[];
  setup: string | undefined;
  configFolder: string;
  stateFolder: string;
}

export const NEVER_COMMITTED: string[] = ["node_modules/", ".venv/", "__pycache__/", ".pytest_cache/"];

export class Supplies {
  constructor(private readonly site: SupplySite) {}

  async supply(
    _changed: readonly string[] | undefined,
    _limits: { timeoutMs: number; signal: AbortSignal },
  ): Promise<string | undefined> {
    const [from, to] = [join(this.site.source.cwd, "node_modules"), join(this.site.worktree.cwd, "node_modules")];
    if (existsSync(from) && !existsSync(to)) cpSync(from, to, { recursive: true, verbatimSymlinks: true });
    return undefined;
  }

  get kept(): string[] {
    return ["node_modules"];
  }

  environment(env: Environment): Environment {
    return env;
  }
}

export function uncopiedFiles(source: GitPlace, configFolder: string, _copy: string[]): Promise<string[]> {
  const place = { ...source, cwd: join(source.cwd, configFolder) };
  return gitList(place, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", ".env*"]);
}
