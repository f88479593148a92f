// A journal shows no secret, but a resume needs the very values that the loop saw. So an entry that masking has changed
// also holds its original, encrypted with a key that stays in the user's state folder.
import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../system/atomic.ts";
import { listFolder, makePrivateFolder, stateFolder } from "../../system/files.ts";
import type { Secrets } from "../../system/redact.ts";
import type { Entry, RunManifest } from "../events.ts";

type Commands = Pick<RunManifest, "config" | "input">;

const CIPHER = "aes-256-gcm";

/** pawl's own words and ids, by which a journal is read. A password that is such a word must not change them. */
const STRUCTURE = new Set(
  "type at key task inputHash run loop origin issue pr status verdict level role agent".split(" "),
);

/** The entry as a journal and its viewers may have it. */
export function maskedEntry(entry: Entry, secrets: Secrets): Entry {
  const content = Object.fromEntries(Object.entries(entry).filter(([field]) => !STRUCTURE.has(field)));
  const masked = secrets.maskData(content);
  return masked === content ? entry : { ...entry, ...masked, original: encrypted(JSON.stringify(entry)) };
}

/** Where the key is lost, as on another machine, the entry stays masked and keeps its `original`. */
export function originalOf<Kind extends Entry>(entry: Kind): Kind {
  if (!entry.original) return entry;
  const [name = "", iv = "", data = "", tag = ""] = entry.original.split(".");
  const bytes = (text: string): Buffer => Buffer.from(text, "base64");
  try {
    const decipher = createDecipheriv(CIPHER, readFileSync(join(keysFolder(), name)), bytes(iv)).setAuthTag(bytes(tag));
    // The tag vouches for the shape.
    return JSON.parse(Buffer.concat([decipher.update(bytes(data)), decipher.final()]).toString()) as Kind;
  } catch {
    return entry;
  }
}

/** No view shows a run's config or its loop's input, and whatever acts on the run needs the commands in them. */
export function workingCommandsOf(entry: Entry & Commands): Commands {
  const { config, input } = originalOf(entry);
  return { config, input };
}

export function keysFolder(): string {
  return join(stateFolder(), "keys");
}

function encrypted(json: string): string {
  const name = listFolder(keysFolder()).find((file) => /^[\da-f]{16}$/.test(file)) ?? makeKey();
  const iv = randomBytes(12);
  const cipher = createCipheriv(CIPHER, readFileSync(join(keysFolder(), name)), iv);
  const data = Buffer.concat([cipher.update(json), cipher.final()]);
  return [name, ...[iv, data, cipher.getAuthTag()].map((part) => part.toString("base64"))].join(".");
}

/** Under a name of its own, so that two runs which both find none do not replace each other's. */
function makeKey(): string {
  const name = randomBytes(8).toString("hex");
  makePrivateFolder(keysFolder());
  writeAtomically(join(keysFolder(), name), randomBytes(32), { mode: 0o600 });
  return name;
}
