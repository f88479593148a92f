import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { foldersUpFrom, isWithin } from "../files.ts";
import type { Grants } from "./mechanism.ts";

/** Something that the sandbox kept from a process. */
export interface Denial {
  path: string;
  /** The line of pawl.yaml that allows it. */
  allow: string;
  /** It is a key, or in the person's project, so the denial is most likely right. */
  isGuarded?: boolean;
  /** The line names a file that is not there, and a missing path is taken for a folder. */
  isMissingFile?: boolean;
}

const REFUSAL = /permission denied|operation not permitted|\bE(ACCES|PERM)\b|AccessDenied/i;
/** In quotes, or up to the colon that comes before the reason, or as a bare word. */
const PATHS =
  /["'`‘](\/[^"'`’]+)["'`’]|(?<![\w.~/])(\/[^:"'`]+?)(?=: [A-Za-z ]*(?:denied|permitted)| \(Perm)|(?<![\w.~/])(\/[^\s:"'`,)]+)/g;
/** A Rust program names the path in one paragraph and the reason in the next. */
const LINES_BEFORE = 3;
const MAX_DENIALS = 3;

/** The kernel does not tell what it has refused. So this reads a failure's output, and holds each path against the grants. */
export function denialsIn(output: string, grantsNow: () => Grants): Denial[] {
  if (!REFUSAL.test(output)) return [];
  const grants = grantsNow();
  const lines = output.split("\n").map((line) => line.slice(0, 1000));
  const found = new Map<string, Denial>();
  for (const [index, line] of lines.entries()) {
    if (!REFUSAL.test(line) || found.size === MAX_DENIALS) continue;
    const nearby = line.includes("(os error") ? lines.slice(Math.max(0, index - LINES_BEFORE), index + 1) : [line];
    const telling = nearby.findLast((one) => pathsIn(one).length > 0) ?? "";
    // A line that names several begins with the program that complains.
    const path = pathsIn(telling).at(-1);
    const remedy = path && remedyFor(path, /mkdir|create directory/i.test(telling), grants);
    const isNew = [...found.values()].every((known) => known.path !== path);
    if (path && remedy && isNew) found.set(remedy.allow, { path, ...remedy });
  }
  return [...found.values()];
}

export function describeDenial({ path, allow, isGuarded, isMissingFile }: Denial): string {
  const steps = `${isMissingFile ? "create that file and " : ""}add \`${allow}\` to pawl.yaml`;
  return isGuarded
    ? `The sandbox denied ${path}, which it is there to guard. If you do mean to allow that, ${steps}.`
    : `The sandbox denied ${path}. To allow that, ${steps}.`;
}

function pathsIn(line: string): string[] {
  return [...line.matchAll(PATHS)].map(([, quoted, beforeReason, bare]) => quoted ?? beforeReason ?? bare ?? "");
}

function remedyFor(named: string, isMade: boolean, grants: Grants): Omit<Denial, "path"> | undefined {
  const existing = foldersUpFrom(named).find(existsSync) ?? "/";
  const path = join(realpathSync.native(existing), relative(existing, named));
  const among = (paths: string[]): string | undefined => paths.find((one) => isWithin(one, path));
  if (among(grants.writable)) return undefined;
  const hidden = among(grants.readable) ? undefined : among(grants.hidden);
  if (hidden)
    return mayAccess(existing, constants.R_OK)
      ? { allow: `readable: [${spelled(hidden)}]`, isGuarded: true }
      : undefined;
  if (among(grants.shared) && !among([...grants.readOnly, ...grants.settings])) return undefined;
  // The person could not have written it either.
  if (!mayAccess(existing, constants.W_OK)) return undefined;
  // A folder that holds something hidden cannot even be listed, which no line mends.
  if (existing === named && grants.hidden.some((one) => isWithin(path, one))) return undefined;

  const isFolder = isMade || (existing === named && statSync(path).isDirectory());
  const isGuarded = among([...grants.readOnly, ...grants.settings]) !== undefined;
  // A program that writes one file mostly writes its neighbours too. But no line is to open keys or the project with it.
  const opensTooMuch =
    isGuarded || [homedir(), ...grants.hidden, ...grants.readOnly].some((one) => isWithin(dirname(path), one));
  const allow = `writable: [${spelled(isFolder || opensTooMuch ? path : dirname(path))}]`;
  return { allow, isGuarded, isMissingFile: opensTooMuch && !isFolder && existing !== named };
}

function mayAccess(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

/** As YAML. */
function spelled(path: string): string {
  const short = isWithin(homedir(), path) ? `~/${relative(homedir(), path)}` : path;
  return /^[\w~/.@+-]+$/.test(short) ? short : JSON.stringify(short);
}
