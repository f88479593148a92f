import { existsSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot } from "./sandbox.ts";

/** Other projects' files and captured streams. They live beside the repository; tests skip where they are absent. */
export const samples = join(repositoryRoot, "../shared/samples");
export const hasSamples = existsSync(samples);
