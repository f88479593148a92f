import { existsSync, readFileSync } from "node:fs";
import { z } from "zod";
import { PawlError } from "./errors.ts";
import { asFields, isFields } from "./fields.ts";
import { requireSize } from "./files.ts";
import { parseJson } from "./text.ts";

/** More than fit in the largest file that pawl writes. */
const MAX_VALUES = 12_000_000;

/** A kind of JSON file that pawl stores. */
interface VersionedFormat<Schema extends z.ZodObject> {
  schema: Schema;
  /** The newest that this pawl reads. */
  version: number;
  /** The field that holds it, by default `version`. */
  versionField?: string;
  maxBytes: number;
  /** What to do about a damaged file. Without it, such a file counts as absent. */
  remedy?: string;
}

type VersionedFile<Value> =
  | { kind: "valid"; value: Value }
  | { kind: "absent" }
  | { kind: "newer"; error: PawlError }
  | { kind: "damaged"; error: PawlError };

/** A stored file's content, if there is the file. Refuses one that is too large or from a newer pawl. */
export function readVersioned<Schema extends z.ZodObject>(
  path: string,
  format: VersionedFormat<Schema>,
  text = storedText(path, format.maxBytes),
): z.output<Schema> | undefined {
  const file = inspectVersioned(path, format, text);
  if (file.kind === "newer" || (file.kind === "damaged" && format.remedy)) throw file.error;
  return file.kind === "valid" ? file.value : undefined;
}

/** For a file that is passed over when it is newer. Either function takes its `text`, if that is already at hand. */
export function inspectVersioned<Schema extends z.ZodObject>(
  path: string,
  { schema, version, versionField = "version", maxBytes, remedy }: VersionedFormat<Schema>,
  text = storedText(path, maxBytes),
): VersionedFile<z.output<Schema>> {
  if (text === null) return { kind: "absent" };
  const json = parseJson(text, MAX_VALUES);
  const error = newerError(path, asFields(json)[versionField], version);
  if (error) return { kind: "newer", error };
  // `validate` stops at the first fault, where `parse` would list millions.
  if (z.validate(schema, json)) return { kind: "valid", value: schema.parse(json) };
  const hint = `${describeInvalid(schema, json)} ${remedy ?? ""}`.trimEnd();
  return { kind: "damaged", error: new PawlError("usage", `${path} is damaged.`, hint) };
}

/** For a file that is not JSON. Ask before validating it: what a later format adds would be taken for damage. */
export function refuseNewer(path: string, version: unknown, newestKnown: number): void {
  const error = newerError(path, version, newestKnown);
  if (error) throw error;
}

function newerError(path: string, version: unknown, newestKnown: number): PawlError | undefined {
  const number = typeof version === "string" ? Number(version) : version;
  if (typeof number !== "number" || !Number.isInteger(number) || number <= newestKnown) return undefined;
  const message = `${path} is of version ${number}, for a newer pawl. This one reads up to version ${newestKnown}.`;
  return new PawlError("usage", message, "Update pawl.");
}

function storedText(path: string, maxBytes: number): string | null {
  if (!existsSync(path)) return null;
  requireSize(path, maxBytes);
  return new TextDecoder().decode(readFileSync(path));
}

function describeInvalid({ shape }: z.ZodObject, json: unknown): string {
  if (!isFields(json)) return "It holds no whole JSON object.";
  const [field] = Object.entries(shape).find(([name, schema]) => !z.validate(schema, json[name])) ?? [];
  return `Its "${field}" is not as pawl writes it.`;
}
