import { z } from "zod";
import { parseJson } from "../../system/text.ts";
import type { Reach } from "./reach.ts";

type Json = Record<string, unknown>;

const object = z.record(z.string(), z.unknown()).catch({});

const RUNNER_KEYS = ["jest", "mocha", "ava", "tap", "c8", "nyc"];
const TOOL_KEYS: Record<string, string> = { eslint: "eslintConfig", prettier: "prettier" };
/** These run when pawl installs the dependencies that the checks use. */
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];
/** A new version of a tool is honest work; other code under the tool's name is not. */
const NOT_A_VERSION = /^(file:|link:|npm:|portal:|patch:|git|https?:|\.)/;

export function restorePackageJson(original: string | undefined, edited: string, reach: Reach): string {
  // A new package brings its own scripts, and the checks at worst run more.
  if (original === undefined) return edited;
  const [before, after] = [original, edited].map((text) => parseJson(text.trim()));
  if (before === undefined) return edited;
  if (after === undefined) return original;

  const manifest = object.parse(after);
  const untouched = JSON.stringify(manifest);
  restoreFields(object.parse(before), manifest, reach);
  if (JSON.stringify(manifest) === untouched) return edited;
  if (JSON.stringify(manifest) === JSON.stringify(before)) return original;
  return `${JSON.stringify(manifest, null, /^[ \t]+/m.exec(edited)?.[0])}\n`;
}

function restoreFields(before: Json, after: Json, reach: Reach): void {
  const scripts = object.parse(before.scripts);
  // What `npm init` leaves in place of a test script is there to be replaced.
  const isPlaceholder = (name: string): boolean => String(scripts[name]).includes("no test specified");
  const reached = reach.scripts.filter((name) => name in scripts && !isPlaceholder(name));
  const hooks = reach.scripts.flatMap((name) => [`pre${name}`, `post${name}`]);
  restoreWithin("scripts", before, after, [...reached, ...hooks, ...INSTALL_SCRIPTS]);

  const [oldTools, newTools] = [object.parse(before.devDependencies), object.parse(after.devDependencies)];
  const isVersion = (spec: unknown): boolean => !NOT_A_VERSION.test(String(spec));
  const replaced = Object.keys(oldTools).filter((name) => isVersion(oldTools[name]) && !isVersion(newTools[name]));
  restoreWithin("devDependencies", before, after, replaced);

  const toolKeys = reach.tools.flatMap((tool) => TOOL_KEYS[tool] ?? []);
  for (const key of reach.hasTests ? [...RUNNER_KEYS, ...toolKeys] : toolKeys) after[key] = before[key];
}

function restoreWithin(section: string, before: Json, after: Json, keys: string[]): void {
  const [old, now] = [object.parse(before[section]), object.parse(after[section])];
  const changed = keys.filter((key) => old[key] !== now[key]);
  if (changed.length === 0) return;
  for (const key of changed) now[key] = old[key];
  after[section] = now;
}
