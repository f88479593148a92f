import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import { valueAt } from "../../system/fields.ts";
import { sha256 } from "../../system/hash.ts";
import { gitList, tryGit } from "../git.ts";
import { textOf } from "./files.ts";
import type { DependencySite } from "./site.ts";

/** `other`: pawl knows no install for it, but `setup` may. */
type Ecosystem = "node" | "python" | "other";

/** A manifest or lockfile that asks for other dependencies than it did in the base. A missing file's text is "". */
export interface ManifestChange {
  path: string;
  ecosystem: Ecosystem;
  before: string;
  after: string;
}

interface ManifestKind {
  name: RegExp;
  ecosystem: Ecosystem;
  /** The parts that decide what is installed, where that is not the whole text. */
  demands?: (text: string) => unknown[];
}

const PACKAGE_FIELDS =
  "dependencies devDependencies optionalDependencies peerDependencies overrides resolutions workspaces pnpm";
const PYPROJECT_FIELDS =
  "project.dependencies project.optional-dependencies dependency-groups tool.uv " +
  "tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group";

const KINDS: ManifestKind[] = [
  { name: /\/package\.json$/, ecosystem: "node", demands: (text) => pick(JSON.parse(text), PACKAGE_FIELDS) },
  { name: /\/(package-lock|npm-shrinkwrap)\.json$/, ecosystem: "node", demands: npmLockDemands },
  { name: /\/(pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|patches\/[^/]+\+[^/]+\.patch)$/, ecosystem: "node" },
  { name: /\/pyproject\.toml$/, ecosystem: "python", demands: (text) => pick(parseToml(text), PYPROJECT_FIELDS) },
  { name: /\/uv\.lock$/, ecosystem: "python", demands: tomlLockDemands },
  { name: /\/poetry\.lock$/, ecosystem: "python" },
  { name: /\/(([^/]+[-_])?requirements[^/]*|requirements\/[^/]+)\.txt$/, ecosystem: "python", demands: linesOf },
  { name: /\/Cargo\.lock$/, ecosystem: "other", demands: tomlLockDemands },
  { name: /\/(go\.(mod|sum)|(Gemfile|Pipfile|Podfile|composer|deno|mix|pdm|pubspec)\.lock)$/, ecosystem: "other" },
];

/** A manifest in one of these is data, and often names packages that do not exist. */
const DATA_FOLDER = /(^|\/)(node_modules|_*fixtures?_*|testdata|templates?)\//;

const table = z.record(z.string(), z.unknown());

export async function manifestChanges(site: DependencySite): Promise<ManifestChange[]> {
  const { worktree, base } = site;
  const changes: ManifestChange[] = [];
  for (const path of await gitList(worktree, ["diff-index", "--cached", "--name-only", "-z", base])) {
    const ecosystem = kindOf(path)?.ecosystem;
    if (!ecosystem || (ecosystem === "other" && !site.setup)) continue;
    const before = (await tryGit(worktree, ["cat-file", "blob", `${base}:${path}`])).stdout.toString();
    const after = textOf(join(worktree.cwd, path));
    if (demandsOf(path, before) !== demandsOf(path, after)) changes.push({ path, ecosystem, before, after });
  }
  return changes;
}

export function isManifest(path: string): boolean {
  return kindOf(path) !== undefined;
}

/** Equal for two commits that need the same dependencies. */
export function fingerprintOf(changes: readonly ManifestChange[]): string {
  const demands = changes.map(({ path, after }) => [path, demandsOf(path, after)]);
  return sha256(JSON.stringify(demands));
}

/** What a manifest asks to have installed, in a form fit to compare: "" if nothing. */
export function demandsOf(path: string, text: string): string {
  try {
    const demands = kindOf(path)?.demands;
    if (!demands) return text;
    return demands(text)
      .map((demand) => JSON.stringify(demand))
      .join("\n");
  } catch {
    // The installer will say what is wrong with it.
    return text;
  }
}

function kindOf(path: string): ManifestKind | undefined {
  return DATA_FOLDER.test(path) ? undefined : KINDS.find(({ name }) => name.test(`/${path}`));
}

/** Those of the fields, named with dots and set apart by spaces, that hold anything. */
function pick(document: unknown, fields: string): unknown[] {
  return fields.split(" ").flatMap((field) => {
    const value = valueAt(document, field);
    return Object.keys(value ?? {}).length > 0 ? [{ field, value }] : [];
  });
}

/** npm also records the project's own packages, version and all. Their manifests speak for those. */
function npmLockDemands(text: string): unknown[] {
  const lock = z.object({ packages: table.optional(), dependencies: table.default({}) }).parse(JSON.parse(text));
  if (!lock.packages) return Object.entries(lock.dependencies);
  return Object.entries(lock.packages).filter(([path]) => path.includes("node_modules/"));
}

/** So do uv, which marks them as editable or virtual, and Cargo, which gives them no source. */
function tomlLockDemands(text: string): unknown[] {
  const lock = z.object({ package: z.array(table).default([]) }).parse(parseToml(text));
  return lock.package.filter(({ source }) => source !== undefined && pick(source, "editable virtual").length === 0);
}

function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.replace(/(^|\s)#.*/, "").trim())
    .filter(Boolean);
}
