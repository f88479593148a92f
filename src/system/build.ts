import { fileURLToPath } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { listFolder } from "./files.ts";
import { shortHash } from "./hash.ts";

/** Which pawl this is. */
export interface PawlBuild {
  version: string;
  /** Differs between any two states of the code. An install from git has a version in common with many. */
  build: string;
}

/** The bundler names each chunk after its content, so the names alone tell the code. */
export function thisBuild(bundle = fileURLToPath(new URL(".", import.meta.url))): PawlBuild {
  const chunks = listFolder(bundle).filter((name) => name.endsWith(".js"));
  return { version: manifest.version, build: shortHash([manifest.version, ...chunks].join()) };
}
