import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { isWithin, withSlashes } from "../../system/files.ts";
import { posixWord } from "../../system/shell.ts";
import { escapeRegExp } from "../../system/text.ts";

/** A folder and its copy. In a list, the first move that fits a path is taken. */
export interface Relocation {
  from: string;
  to: string;
}

/** The files in which installers write absolute paths. */
const LOCATED_FILES = [
  /\/node_modules\/(\.bin\/[^/]+|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$/,
  // A virtual environment's scripts, whatever its name.
  /\/bin\/[^/]+$(?<!\/node_modules\/.*)/,
  /\/site-packages\/([^/]+\.(pth|egg-link)|_[^/]*\.py)$/,
  // Poetry's RECORD does, and an uninstall deletes whatever it names.
  /\.dist-info\/(RECORD|direct_url\.json)$/,
];

/** A Python script's first line, or the lines that pip writes where a first line cannot hold the path. */
const PYTHON_LAUNCHER = /^#!(?:\/bin\/sh\n'''exec' ["']?(.+?)["']? "\$0" "\$@"\n' '''|(\/.*\/python[\d.]*))$/m;

export function holdsOwnLocation(path: string): boolean {
  return LOCATED_FILES.some((pattern) => pattern.test(withSlashes(path)));
}

/** Where a path lies after the moves, if any of them concerns it. */
export function movedPath(path: string, moves: readonly Relocation[]): string | undefined {
  const move = moves.find(({ from }) => isWithin(from, path));
  return move && join(move.to, relative(move.from, path));
}

/** Rewrites the paths in a script or an installer's record. */
export function relocateText(text: string, moves: readonly Relocation[]): string {
  const launcher = PYTHON_LAUNCHER.exec(text);
  const python = launcher?.index === 0 && movedPath(launcher[1] ?? launcher[2] ?? "", moves);
  if (!launcher || !python) return replacePaths(text, moves);
  // This form holds a path of any length, spaces and all.
  return `#!/bin/sh\n'''exec' ${posixWord(python)} "$0" "$@"\n' '''${text.slice(launcher[0].length)}`;
}

function replacePaths(text: string, moves: readonly Relocation[]): string {
  const replacements = new Map<string, string>();
  for (const { from, to } of moves) {
    replacements.set(pathToFileURL(from).href, pathToFileURL(to).href);
    // An activate script quotes its path only if that path needed it.
    replacements.set(`VIRTUAL_ENV=${from}`, `VIRTUAL_ENV=${posixWord(to)}`);
    replacements.set(from, to);
  }
  const anyOld = [...replacements.keys()].map(escapeRegExp).join("|");
  // Whole paths only: /app is no part of /srv/app or of /app-tools.
  const wholePath = new RegExp(`(?<![\\p{L}\\p{N}_.-])(?:${anyOld})(?=[/\\\\"':]|$)`, "gmu");
  return text.replace(wholePath, (old) => replacements.get(old) ?? old);
}
