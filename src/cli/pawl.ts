#!/usr/bin/env node
import manifest from "../../package.json" with { type: "json" };

// Answered before anything else is loaded: scripts and prompts ask often.
if (process.argv.length === 3 && process.argv[2] === "--version") process.stdout.write(`${manifest.version}\n`);
else {
  // Parsing an agent's stream makes only short-lived garbage, for which V8 would grow its nursery by 30 MB.
  // A small process also forks faster, which pawl does several times a round.
  (await import("node:v8")).setFlagsFromString("--semi-space-growth-factor=1");
  await (await import("./program.ts")).main(manifest.version);
}
