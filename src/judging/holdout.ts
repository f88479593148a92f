import { homedir } from "node:os";
import { delimiter, dirname, resolve } from "node:path";
import { parse } from "shell-quote";
import type { Rules } from "../api.ts";
import { isWithin } from "../system/files.ts";
import type { Project } from "../workspace/project.ts";

/** The files and folders that the holdout names and no other check does. */
export function holdoutPaths({ holdout, checks, benchmark }: Rules, project: Project): string[] {
  const pathsOf = ({ command, folder }: Rules["checks"][number]): string[] =>
    parse(command, process.env).flatMap((word) => {
      const text = typeof word === "string" ? word : "pattern" in word ? dirname(word.pattern) : "";
      const path = text.replace(/^[\w-]+=/, "").replace(/^~(?=\/)/, homedir);
      return path === "" ? [] : resolve(project.root, folder, path);
    });
  const programs = (process.env.PATH ?? "").split(delimiter);
  const needed = [
    project.root,
    homedir(),
    ...programs,
    ...[...checks, ...(benchmark?.commands ?? [])].flatMap(pathsOf),
  ];
  const isNeeded = (path: string): boolean =>
    isWithin("/dev", path) || programs.includes(dirname(path)) || needed.some((other) => isWithin(path, other));
  return holdout ? pathsOf(holdout).filter((path) => !isNeeded(path)) : [];
}
