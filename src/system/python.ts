import { join } from "node:path";
import { listFolder } from "./files.ts";

const IS_WINDOWS = process.platform === "win32";

/** On Windows, `python3` is mostly a stub that opens the store. */
export const PYTHON: string = IS_WINDOWS ? "python" : "python3";

/** Where a virtual environment has its programs. */
export function programsFolder(venv: string): string {
  return join(venv, IS_WINDOWS ? "Scripts" : "bin");
}

export function pythonOf(venv: string): string {
  return join(programsFolder(venv), IS_WINDOWS ? "python.exe" : "python");
}

export function sitePackagesOf(venv: string): string[] {
  if (IS_WINDOWS) return [join(venv, "Lib", "site-packages")];
  return listFolder(join(venv, "lib")).map((version) => join(venv, "lib", version, "site-packages"));
}
