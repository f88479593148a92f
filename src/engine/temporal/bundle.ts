import { isUtf8 } from "node:buffer";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { z } from "zod";
import { PawlError } from "../../system/errors.ts";
import { isWithin, MEGABYTE, readTail, stateFolder, withSlashes } from "../../system/files.ts";
import { mapStrings, type Secrets } from "../../system/redact.ts";
import { isEnvFile } from "../../workspace/secret-files.ts";

/** A step's request or result with the folders that it needs, as the blobs that the git transport carries. */
export type Bundle = Buffer[];

const VERSION = 1;
const MAX_BUNDLE_BYTES = 256 * MEGABYTE;
/** Only an agent's output grows past this, and of that the end is what matters. */
const MAX_FILE_BYTES = 50 * MEGABYTE;

const innerPath = z.string().refine((path) => isWithin("/in", join("/in", path)));

const labelSchema = z.object({
  version: z.literal(VERSION),
  /** JSON. */
  body: z.string(),
  folders: z.array(
    z.object({
      /** Where it lay on the sender's machine. */
      path: z.string().min(2),
      /** For one of the skills' store, whose name tells its content: where it belongs on every machine. */
      inStore: innerPath.nullable(),
      files: z.array(z.object({ path: innerPath, isExecutable: z.boolean() })),
    }),
  ),
});

/** An agent or a check that prints its environment must not publish the secrets that this machine knows. */
export function pack(body: unknown, folders: readonly string[], secrets: Secrets): Bundle {
  const blobs: Buffer[] = [];
  let size = 0;
  const packed = folders.filter(existsSync).map((path) => {
    const entries = readdirSync(path, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const inStore = isWithin(store(), path) ? withSlashes(relative(store(), path)) : null;
    const files = entries.flatMap(({ parentPath, name }) => {
      if (isEnvFile(name)) return [];
      const file = join(parentPath, name);
      const stats = statSync(file);
      size += Math.min(stats.size, MAX_FILE_BYTES);
      if (size > MAX_BUNDLE_BYTES) throw new PawlError("surroundings", `${path} is too large to send: over 256 MB.`);
      const blob = stats.size > MAX_FILE_BYTES ? Buffer.from(readTail(file, MAX_FILE_BYTES)) : readFileSync(file);
      // A version of a skill is known by its content, and may become the person's file.
      blobs.push(inStore === null && isUtf8(blob) ? Buffer.from(secrets.maskKnown(blob.toString())) : blob);
      return { path: withSlashes(relative(path, file)), isExecutable: (stats.mode & 0o100) !== 0 };
    });
    return { path, inStore, files };
  });
  const masked = mapStrings(body, (text) => secrets.maskKnown(text));
  const label = { version: VERSION, body: JSON.stringify(masked), folders: packed };
  return [Buffer.from(JSON.stringify(label)), ...blobs];
}

/** Lays out the folders, and gives the body with its paths made to point at them. */
export function unpack([first, ...blobs]: Bundle, placeFor: (index: number) => string): unknown {
  const label = labelSchema.safeParse(JSON.parse(String(first))).data;
  if (!label) throw new PawlError("surroundings", "A bundle could not be read.", "Run the same pawl on every machine.");
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  let { body } = label;
  for (const [index, { path, inStore, files }] of label.folders.entries()) {
    const place = inStore === null ? placeFor(index) : join(store(), inStore);
    const contents = blobs.splice(0, files.length);
    body = body.replaceAll(inJson(path), () => inJson(place));
    if (inStore !== null && existsSync(place)) continue;

    // Whole or not at all, since one that exists is taken to be complete.
    mkdirSync(dirname(place), { recursive: true });
    const unfinished = mkdtempSync(join(dirname(place), "unfinished-"));
    for (const [at, file] of files.entries()) {
      mkdirSync(dirname(join(unfinished, file.path)), { recursive: true });
      writeFileSync(join(unfinished, file.path), contents[at] ?? "", { mode: file.isExecutable ? 0o755 : 0o644 });
    }
    rmSync(place, { recursive: true, force: true });
    renameSync(unfinished, place);
  }
  return JSON.parse(body);
}

function store(): string {
  return join(stateFolder(), "skills");
}
