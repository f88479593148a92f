import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import which from "which";

/** Below a variable's value if that is set, or else below a usual place. Never a folder of programs or of settings. */
type Cache = [variable: string, usual: string, ...below: string[]];

/** `~` is the home folder, `^` the system's folder for caches. */
const BY_PROGRAM: Record<string, Cache[]> = {
  npm: [
    ["npm_config_cache", "~/.npm"],
    ["COREPACK_HOME", "~/.cache/node/corepack"],
    ["npm_config_devdir", "^/node-gyp"],
  ],
  pnpm: [
    ["npm_config_store_dir", process.platform === "darwin" ? "~/Library/pnpm/store" : "~/.local/share/pnpm/store"],
    ["PNPM_HOME", "", "store"],
    ["", "^/pnpm"],
  ],
  yarn: [
    ["YARN_CACHE_FOLDER", process.platform === "darwin" ? "^/Yarn" : "^/yarn"],
    ["YARN_GLOBAL_FOLDER", "~/.yarn/berry"],
  ],
  bun: [["BUN_INSTALL_CACHE_DIR", "~/.bun/install/cache"]],
  deno: [["DENO_DIR", "^/deno"]],
  python3: [["PIP_CACHE_DIR", "^/pip"]],
  uv: [["UV_CACHE_DIR", "~/.cache/uv"]],
  poetry: [["POETRY_CACHE_DIR", "^/pypoetry"]],
  go: [
    ["GOCACHE", "^/go-build"],
    ["GOMODCACHE", ""],
    ["GOPATH", "~/go", "pkg"],
  ],
  "golangci-lint": [["GOLANGCI_LINT_CACHE", "^/golangci-lint"]],
  cargo: [["CARGO_HOME", "~/.cargo", "registry", "git"]],
  java: [
    ["", "~/.m2", "repository", "wrapper"],
    ["GRADLE_USER_HOME", "~/.gradle", "caches", "wrapper", "daemon", "native", "workers", "notifications", ".tmp"],
  ],
  sbt: [
    ["COURSIER_CACHE", "^/coursier"],
    ["", "~/.ivy2", "cache"],
  ],
  dotnet: [["NUGET_PACKAGES", "~/.nuget/packages"]],
  bundle: [["BUNDLE_USER_CACHE", "~/.bundle/cache"]],
  composer: [["COMPOSER_CACHE_DIR", "^/composer"]],
  dart: [["PUB_CACHE", "~/.pub-cache", "hosted", "hosted-hashes", "git", "_temp"]],
  mix: [["HEX_HOME", "~/.hex", "packages"]],
  ccache: [["CCACHE_DIR", "^/ccache"]],
};

/** A project's own dependencies fill these, so no program on the PATH tells of them. */
const IF_THERE = [
  "^/ms-playwright",
  "~/.cache/puppeteer",
  "^/Cypress",
  "~/.cache/prisma",
  "^/electron",
  "^/fontconfig",
];

/** The caches of the package managers on the PATH. One that is missing is made: a confined process could not make it. */
export function packageCaches(): string[] {
  const installed = Object.entries(BY_PROGRAM).filter(([program]) => isInstalled(program));
  const caches = installed.flatMap(([, own]) => own.flatMap(foldersOf));
  return [...caches.filter(makeFolder), ...IF_THERE.map(expanded).filter(existsSync)];
}

export function isInstalled(program: string): boolean {
  return which.sync(program, { nothrow: true }) !== null;
}

/** Says whether it is there now. */
export function makeFolder(path: string): boolean {
  try {
    if (!existsSync(path)) mkdirSync(path, { recursive: true });
    return true;
  } catch {
    // With a home folder that is read-only, there is nothing to allow.
    return false;
  }
}

function foldersOf([variable, usual, ...below]: Cache): string[] {
  const [given] = (process.env[variable] ?? process.env[variable.toUpperCase()] ?? "").split(delimiter);
  const root = given || expanded(usual);
  if (!isAbsolute(root)) return [];
  return below.length > 0 ? below.map((name) => join(root, name)) : [root];
}

function expanded(path: string): string {
  const usual = process.platform === "darwin" ? join(homedir(), "Library", "Caches") : join(homedir(), ".cache");
  return path.replace(/^~/, homedir).replace(/^\^/, () => process.env.XDG_CACHE_HOME || usual);
}
