import { statSync } from "node:fs";
import { parse } from "jsonc-parser";
import { asFields, type Fields, isFields } from "../system/fields.ts";
import { MEGABYTE, readTail, unlessUnreadable } from "../system/files.ts";
import type { Environment } from "../system/process.ts";

/** A CLI's settings in JSON, comments allowed. Nothing where there are none: the CLI says what is wrong with a file. */
export function readSettings(path: string): Fields {
  return asFields(unlessUnreadable(() => parse(readSettingsText(path), [], { allowTrailingComma: true })));
}

export function readSettingsText(path: string): string {
  return isFile(path) ? readTail(path, MEGABYTE).trim() : "";
}

export function isFile(path: string): boolean {
  return unlessUnreadable(() => statSync(path).isFile()) ?? false;
}

/** Layers of settings as one. A later layer wins, field by field. */
export function mergeSettings(layers: readonly Fields[]): Fields {
  const names = new Set(layers.flatMap((layer) => Object.keys(layer)));
  const merged = [...names].map((name) => {
    const values = layers.map((layer) => layer[name]).filter((value) => value !== undefined);
    return [name, values.every(isFields) ? mergeSettings(values) : values.at(-1)];
  });
  return Object.fromEntries(merged);
}

export function variablesNamed(pattern: RegExp, env: Environment = {}): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => pattern.test(name)));
}
