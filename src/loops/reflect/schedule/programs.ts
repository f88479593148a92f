import { existsSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, isAbsolute, resolve } from "node:path";
import which from "which";
import { AGENTS } from "../../../agents/index.ts";
import { isWithin } from "../../../system/files.ts";

/** Many crons refuse a command of more than 1,000 characters, and a PATH alone can be longer. */
const PATH_BUDGET = 300;

/** Some agents' logs are read through their own programs, whichever agent reflects. */
const TOOLS = ["node", "git", "sh", ...AGENTS.flatMap(({ logs }) => logs?.program ?? [])];

const PACKAGE_RUNNER_CACHE = /[\\/](_npx|dlx(-\w+)?|bunx-[^\\/]+)[\\/]/;

/** The person's PATH in its order: the folders that hold these programs and pawl's tools, and the others that fit. */
export function nightPath(programs: readonly string[]): string {
  const holders = [...programs, ...TOOLS].flatMap((name) => which.sync(name, { nothrow: true }) ?? []);
  const needed = new Set(holders.map((path) => lasting(resolve(dirname(path)))));
  const folders = (process.env.PATH ?? "").split(delimiter).filter((path) => isAbsolute(path) && existsSync(path));
  const own = new Set(folders.map((folder) => lasting(resolve(folder))));

  const kept = new Set(needed);
  for (const folder of own) if ([...kept, folder].join(delimiter).length <= PATH_BUDGET) kept.add(folder);
  return [...new Set([...own, ...needed])].filter((folder) => kept.has(folder)).join(delimiter);
}

/** This node, by its link on the PATH if it has one: Homebrew and Nix change the real path with each upgrade. */
export function lastingNode(): string {
  const link = which.sync("node", { nothrow: true });
  return link && realpathSync(link) === process.execPath ? lasting(resolve(link)) : process.execPath;
}

export function lastingPawl(): string {
  return lasting(resolve(process.argv[1] ?? ""));
}

export function warnOfTemporaryPawl(): string[] {
  const pawl = lastingPawl();
  // On macOS the temporary folder has two names, one of them below /private.
  const isInTemporaryFolder =
    existsSync(tmpdir()) && [tmpdir(), realpathSync(tmpdir())].some((name) => isWithin(name, pawl));
  if (!PACKAGE_RUNNER_CACHE.test(pawl) && !isInTemporaryFolder) return [];
  return [
    `pawl runs from a temporary place, ${pawl}, and the nights will stop when that is cleared. ` +
      "Install pawl for good, and run `pawl schedule` again.",
  ];
}

/** fnm gives each shell its own link to node's folder, which does not outlast the login. */
function lasting(path: string): string {
  return path.includes("fnm_multishells") ? realpathSync(path) : path;
}
