import { PawlError } from "./errors.ts";

/** Ask before validating a file: what a later format adds would be taken for damage or a mistake. */
export function refuseNewer(path: string, version: unknown, newestKnown: number): void {
  const number = typeof version === "string" ? Number(version) : version;
  if (typeof number !== "number" || !Number.isInteger(number) || number <= newestKnown) return;
  const message = `${path} is of version ${number}, for a newer pawl. This one reads up to version ${newestKnown}.`;
  throw new PawlError("usage", message, "Update pawl.");
}
