import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../system/files.ts";
import { clip } from "../system/text.ts";

const MAX_LENGTH = 4000;

/** What the project has learned, as text for a prompt; empty if nothing. */
export function readLessons(projectHome: string): string {
  const file = join(projectHome, ".pawl", "memory", "lessons.md");
  return existsSync(file) ? clip(readText(file).trim(), MAX_LENGTH) : "";
}
