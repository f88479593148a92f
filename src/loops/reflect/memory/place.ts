import { homedir } from "node:os";
import { join } from "node:path";
import { writeIfChanged } from "./bytes.ts";

/** Whose memory: a project's, or with the home folder as `home`, the user's own. */
export interface Place {
  home: string;
  gitDir?: string | undefined;
}

export function placeOf({ home, gitDir }: Place, { global = false }): Place {
  return global ? globalPlace() : { home, gitDir };
}

export function globalPlace(): Place {
  return { home: homedir() };
}

export function isGlobal({ home }: Place): boolean {
  return home === homedir();
}

export function memoryPath({ home }: Place, ...names: string[]): string {
  return join(home, ".pawl", "memory", ...names);
}

/** Makes a folder for what quotes the person's logs, and so must stay out of git. */
export function makePrivateFolder(place: Place, name: "daily" | "state"): void {
  writeIfChanged(memoryPath(place, name, ".gitignore"), "*\n");
}
