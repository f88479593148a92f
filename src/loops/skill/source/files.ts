import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { PawlError } from "../../../system/errors.ts";
import { listFolder, MEGABYTE } from "../../../system/files.ts";

export interface File {
  bytes: Buffer;
  isExecutable: boolean;
}

/** By path from the skill's folder, with forward slashes. */
export type Files = Map<string, File>;

/** Every trial gets a copy. */
const MAX_FILES = 2000;
const MAX_MEGABYTES = 50;
const MAX_DEPTH = 20;

/** What tools leave in a folder, and pawl's own files where the skill is the whole project. */
const LITTER = new Set([".git", "node_modules", "__pycache__", ".venv", ".DS_Store", ".pawl", "pawl.yaml"]);

export function isLitter(name: string): boolean {
  return LITTER.has(name) || name.endsWith(".pawl-draft");
}

/** The files at and below `paths` in `folder`. Links are followed, so that a copy shares nothing with the original. */
export function readFiles(folder: string, paths: readonly string[], isLeftOut = (_: string): boolean => false): Files {
  const files: Files = new Map();
  let size = 0;
  const read = (path: string, depth: number): void => {
    if (depth > MAX_DEPTH) throw new PawlError("usage", `The links in ${folder} go round in a circle.`);
    const stats = statSync(join(folder, path), { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      const children = listFolder(join(folder, path)).filter((name) => !isLitter(name));
      for (const child of children.map((name) => posix.join(path, name))) if (!isLeftOut(child)) read(child, depth + 1);
    } else if (stats?.isFile()) {
      size += stats.size;
      if (files.size >= MAX_FILES || size > MAX_MEGABYTES * MEGABYTE) {
        const message = `${join(folder, path)} goes past the limit of ${MAX_FILES} files and ${MAX_MEGABYTES} MB.`;
        throw new PawlError("usage", message, "Move what no trial needs out of the skill.");
      }
      files.set(path, { bytes: readFileSync(join(folder, path)), isExecutable: (stats.mode & 0o100) !== 0 });
    }
  };
  for (const path of paths) read(path, 0);
  return files;
}

export function writeFiles(folder: string, files: Files): void {
  mkdirSync(folder, { recursive: true });
  for (const [path, file] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), file.bytes, { mode: modeOf(file) });
  }
}

export function plainFile(content: string | Buffer): File {
  return { bytes: Buffer.from(content), isExecutable: false };
}

export function modeOf({ isExecutable }: File): number {
  return isExecutable ? 0o755 : 0o644;
}

export function isSameFile(one: File | undefined, other: File | undefined): boolean {
  return one && other ? one.bytes.equals(other.bytes) && one.isExecutable === other.isExecutable : one === other;
}

export function changedPaths(before: Files, after: Files): string[] {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => !isSameFile(before.get(path), after.get(path))).sort();
}

/** As `readText` would give it. Nothing for a file that is absent or binary. */
export function textOf(file: File | undefined): string {
  return !file || file.bytes.includes(0) ? "" : new TextDecoder().decode(file.bytes).replace(/\r\n?/g, "\n");
}

/** Of a version or an edit. The store and learning.md hold these, so the formula cannot change. */
export function contentId(parts: readonly (string | Buffer)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex").slice(0, 10);
}
