// Writes the committed files that are made from the source: the config's JSON Schema, the Claude Code plugin, and
// the flags and config keys in docs/. Run it after `npm run build`. A test fails while they are out of date.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { execaSync } from "execa";
import { build } from "tsdown";

const root = fileURLToPath(new URL("..", import.meta.url));
const run = execaSync({ cwd: root, preferLocal: true });
const plugin = join(root, "plugin");

writeFileSync(join(root, "pawl.schema.json"), run`node dist/pawl.js schema`.stdout);
run`biome format --write pawl.schema.json`;

rmSync(join(plugin, "skills"), { recursive: true, force: true });
// A plugin keeps its skills as Claude Code's own folder does.
run({ env: { CLAUDE_CONFIG_DIR: plugin } })`node dist/pawl.js init --skills --global --agent claude`;

// Node cannot import the declarations as they are: they are TypeScript, and import Markdown.
const outDir = join(root, "node_modules/.cache/pawl-reference");
const entry = join(root, "scripts/reference.mjs");
await build({ config: false, cwd: root, entry, outDir, loader: { ".md": "text" }, dts: false, logLevel: "error" });
const { referencePages } = await import(pathToFileURL(join(outDir, "reference.mjs")));
for (const [name, text] of Object.entries(referencePages(join(root, "docs"))))
  writeFileSync(join(root, "docs", name), text);
