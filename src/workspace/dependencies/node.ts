import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { z } from "zod";
import { globMatcher } from "../../system/glob.ts";
import { parseJson } from "../../system/text.ts";
import { parseYaml } from "../../system/yaml.ts";
import { foldersAbove } from "../paths.ts";
import { textOf } from "./files.ts";
import { demandsOf, type ManifestChange } from "./manifests.ts";
import type { DependencySite, Install } from "./site.ts";

const globs = z.array(z.string().min(1));
const workspace = z.union([globs, z.object({ packages: globs }).transform(({ packages }) => packages)]).catch([]);
const manifest = z.object({ workspaces: workspace, packageManager: z.string().catch("") });

/** An install for each project whose manifests changed, and for the one at hand if the person has not installed it. */
export function nodeInstalls(site: DependencySite, changes: readonly ManifestChange[]): Install[] {
  const root = site.worktree.cwd;
  const changed = new Set(changes.flatMap(({ path }) => projectOf(root, path) ?? []));
  const installs = [...changed].map((folder) => installIn(root, folder));

  const atHand = projectOf(root, posix.join(site.configFolder, "package.json"));
  if (atHand === undefined || changed.has(atHand) || !lacksDependencies(join(root, atHand))) return installs;
  return [{ ...installIn(root, atHand), optional: true }, ...installs];
}

/** Where the install for this file runs: in its package, or in the workspace that the package is a member of. */
function projectOf(root: string, path: string): string | undefined {
  const folder = foldersAbove(path).find((above) =>
    ["package.json", "pnpm-workspace.yaml"].some((name) => existsSync(join(root, above, name))),
  );
  if (folder === undefined) return undefined;
  return foldersAbove(folder).find((above) => hasMember(join(root, above), join(root, folder))) ?? folder;
}

function hasMember(folder: string, member: string): boolean {
  const pnpmWorkspace = parseYaml(textOf(join(folder, "pnpm-workspace.yaml"))).value;
  const patterns = [...workspace.parse(pnpmWorkspace), ...manifestIn(folder).workspaces];
  const matches = (pattern: string): boolean => globMatcher([posix.join(pattern, ".")])(posix.relative(folder, member));
  return (
    patterns.some((pattern) => !pattern.startsWith("!") && matches(pattern)) &&
    !patterns.some((pattern) => pattern.startsWith("!") && matches(pattern.slice(1)))
  );
}

function lacksDependencies(folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name));
  // Without a cache of its own, Plug'n'Play finds the global one by a path that holds only from the original.
  if (has(".pnp.cjs")) return !has(".yarn/cache");
  if (has("node_modules")) return false;
  return has("pnpm-workspace.yaml") || demandsOf("package.json", textOf(join(folder, "package.json"))) !== "";
}

/** No install is frozen: an edit to package.json alone is honest work. A lockfile that fits is still followed. */
function installIn(root: string, folder: string): Install {
  const has = (name: string): boolean => existsSync(join(root, folder, name));
  const { packageManager } = manifestIn(join(root, folder));
  const uses = (manager: string, ...signs: string[]): boolean =>
    packageManager ? packageManager.startsWith(`${manager}@`) : signs.some(has);

  if (uses("pnpm", "pnpm-lock.yaml", "pnpm-workspace.yaml", "node_modules/.modules.yaml")) {
    const flags = ["--no-frozen-lockfile", "--prefer-offline", "--config.confirm-modules-purge=false"];
    const alone = has("pnpm-workspace.yaml") ? [] : ["--ignore-workspace"];
    return { folder, command: ["pnpm", "install", ...flags, ...alone] };
  }
  if (uses("yarn", "yarn.lock")) {
    return { folder, command: ["yarn", "install"], env: { YARN_ENABLE_IMMUTABLE_INSTALLS: "false" } };
  }
  if (uses("bun", "bun.lock", "bun.lockb")) return { folder, command: ["bun", "install"] };
  return { folder, command: ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund"] };
}

function manifestIn(folder: string): z.output<typeof manifest> {
  const { data } = manifest.safeParse(parseJson(textOf(join(folder, "package.json"))));
  return data ?? { workspaces: [], packageManager: "" };
}
