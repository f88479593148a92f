import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { unlessUnreadable } from "../../system/files.ts";

/** Folders that hold reports, with how many levels below them to look. */
const REPORT_FOLDERS: Record<string, number> = {
  ".": 0,
  junit: 1,
  reports: 1,
  "test-reports": 1,
  "test-results": 1,
  "target/nextest": 1,
  "target/surefire-reports": 0,
  "target/failsafe-reports": 0,
  "build/test-results": 1,
};
const JVM_BUILD_FILE = /^(?:pom\.xml|(?:build|settings)\.gradle(?:\.kts)?)$/;
const HOLDS_NO_MODULE = /^(?:\..*|src|target|build|node_modules)$/;
const MAX_MODULE_DEPTH = 5;
const MAX_MODULES = 2000;

/** Notes the XML files where reports are written. The result lists those that have been written since. */
export function watchXmlFiles(cwd: string, commands: readonly string[]): () => string[] {
  const survey = (): Map<string, string> => new Map(candidates(cwd, commands).flatMap(withVersion));
  const before = survey();
  return () => [...survey()].filter(([path, version]) => before.get(path) !== version).map(([path]) => path);
}

function candidates(cwd: string, commands: readonly string[]): string[] {
  const words = commands.flatMap(wordsOf);
  const wordsAfter = (pattern: RegExp): string[] => words.filter((_, index) => pattern.test(words[index - 1] ?? ""));
  const starts = [cwd, ...wordsAfter(/^cd$/).map((folder) => resolve(cwd, folder))];
  const fromStarts = (paths: string[]): string[] =>
    starts.flatMap((start) => paths.map((path) => resolve(start, path)));
  const namesJvmTool = words.some((word) => /(?:^|\/)(?:mvn|gradle)w?$/.test(word));
  const projects = starts.flatMap((start) =>
    namesJvmTool || list(start).files.some((name) => JVM_BUILD_FILE.test(name)) ? modulesOf(start) : start,
  );
  return [
    ...projects.flatMap(usualReports),
    ...fromStarts(words.filter((word) => word.endsWith(".xml"))),
    ...fromStarts(wordsAfter(/(?:output|reports?|results?)[-_]?dir(?:ectory)?$/i)).flatMap((path) => xmlIn(path, 1)),
  ].sort();
}

/** Splits at `=` too, so that an option's value is a word. */
function wordsOf(command: string): string[] {
  return (command.match(/"[^"]*"|'[^']*'|[^\s"'=;&|<>()]+/g) ?? []).map((word) => word.replace(/^["']|["']$/g, ""));
}

/** Any folder outside the sources may be a module: Gradle's need no build file. */
function modulesOf(project: string): string[] {
  const modules = [{ path: project, depth: 0 }];
  for (const { path, depth } of modules) {
    if (depth === MAX_MODULE_DEPTH || modules.length >= MAX_MODULES) break;
    for (const name of list(path).folders) {
      if (!HOLDS_NO_MODULE.test(name)) modules.push({ path: join(path, name), depth: depth + 1 });
    }
  }
  return modules.slice(0, MAX_MODULES).map(({ path }) => path);
}

function usualReports(project: string): string[] {
  const present = [".", ...list(project).folders];
  return Object.entries(REPORT_FOLDERS)
    .filter(([folder]) => present.includes(folder.replace(/\/.*/, "")))
    .flatMap(([folder, depth]) => xmlIn(join(project, folder), depth));
}

function xmlIn(folder: string, depth: number): string[] {
  const { files, folders } = list(folder);
  const below = depth > 0 ? folders.flatMap((name) => xmlIn(join(folder, name), depth - 1)) : [];
  return [...files.filter((name) => name.endsWith(".xml")).map((name) => join(folder, name)), ...below];
}

function list(folder: string): { files: string[]; folders: string[] } {
  const entries = unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return {
    files: entries.filter((entry) => entry.isFile()).map(({ name }) => name),
    folders: entries.filter((entry) => entry.isDirectory()).map(({ name }) => name),
  };
}

function withVersion(path: string): [path: string, version: string][] {
  const stats = unlessUnreadable(() => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return stats?.isFile() ? [[path, `${stats.ino} ${stats.size} ${stats.mtimeNs}`]] : [];
}
