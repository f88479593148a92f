import { normalize } from "node:path";

/** One word for this system's shell. On Windows that is cmd, and PowerShell reads a path the same. */
export function shellWord(text: string): string {
  if (process.platform !== "win32") return posixWord(text);
  return /^[\w+:./\\-]+$/.test(text) ? text : `"${text.replaceAll('"', '""')}"`;
}

/** A command for the person, in this system's shell. */
export function copyCommand(from: string, to: string): string {
  return [process.platform === "win32" ? "copy" : "cp", ...[from, to].map(normalize).map(shellWord)].join(" ");
}

/** One word for a POSIX shell. */
export function posixWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
