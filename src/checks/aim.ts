import { existsSync } from "node:fs";
import { quotedAfter } from "../system/shell.ts";
import { escapeRegExp } from "../system/text.ts";

/** What follows the root in a path: up to the end of the word or, as it may hold spaces, up to the closing quote. */
const RESTS = [/^(?:\/(?:\\[^"]|[^\s"'`;&|<>)*\\])*)?/, /^\/[^"']*(?=["'])/];

/** A command that names the project by its absolute path would test the person's files, not the commit. */
export function aimAt(worktreeRoot: string, projectRoot: string, command: string): string {
  const roots = new RegExp(`(?<=^|[\\s"'\`=:(<>])${spellingsOf(projectRoot)}(?=$|\\\\"|[/\\s"'\`;&|<>)*])`, "g");
  return command.replace(roots, (root: string, offset: number) => {
    const rests = RESTS.flatMap((rest) => rest.exec(command.slice(offset + root.length))?.[0] ?? []);
    const isInWorktree = rests.some((rest) => existsSync(worktreeRoot + rest.replace(/\\(.)/g, "$1")));
    return isInWorktree ? quotedAfter(command.slice(0, offset), worktreeRoot) : root;
  });
}

/** A pattern for the path, however its special characters are escaped. */
function spellingsOf(path: string): string {
  return path.replace(/[^\w/]/gu, (character) =>
    character === "'" ? String.raw`(?:'\\''|'"'"'|\\?')` : String.raw`\\?${escapeRegExp(character)}`,
  );
}
