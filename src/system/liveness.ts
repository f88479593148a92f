import { randomUUID } from "node:crypto";
import { closeSync, constants, mkdirSync, openSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasCode } from "./errors.ts";
import { listFolder } from "./files.ts";
import { processTable } from "./process-table.ts";

/** Whether any process has this id, which may not be the one that had it before. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

/**
 * Tells a pawl process from a later one that was given the same id. None for one that has ended. A process asks about
 * itself first, for the claim that has others ask.
 */
export function birthOf(pid: number): string | undefined {
  return process.platform === "win32" ? heldFileOf(pid) : processTable.entries([pid])[0]?.birth;
}

/** libuv's flags, which Node passes on but has no names for. */
const WINDOWS = { DELETE_ON_CLOSE: 0x40, UNSHARED: 0x10000000 };

let ownFile: string | undefined;

/**
 * On Windows only PowerShell tells when a process started, and it is slow and may be forbidden. So each pawl holds a
 * file that nobody else can open until it ends.
 */
function heldFileOf(pid: number): string | undefined {
  const folder = join(process.env.LOCALAPPDATA ?? tmpdir(), "pawl", "processes");
  if (pid !== process.pid) {
    return listFolder(folder).find((name) => name.startsWith(`${pid}-`) && isHeld(join(folder, name)));
  }
  if (ownFile === undefined) {
    const name = `${pid}-${randomUUID()}`;
    mkdirSync(folder, { recursive: true });
    openSync(join(folder, name), constants.O_CREAT | constants.O_WRONLY | WINDOWS.DELETE_ON_CLOSE | WINDOWS.UNSHARED);
    ownFile = name;
  }
  return ownFile;
}

/** A power cut leaves files that nobody holds. */
function isHeld(path: string): boolean {
  try {
    closeSync(openSync(path, "r"));
    return false;
  } catch (error) {
    return hasCode(error, "EBUSY");
  }
}
