#!/usr/bin/env node
import manifest from "../../package.json" with { type: "json" };

// Answered before anything else is loaded: scripts and prompts ask often.
if (process.argv.length === 3 && process.argv[2] === "--version") process.stdout.write(`${manifest.version}\n`);
else {
  (await import("../system/nursery.ts")).keepNurserySmall();
  await (await import("./program.ts")).main(manifest.version);
}
