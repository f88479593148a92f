// Writes the committed files that are made from the source: the config's JSON Schema and the Claude Code plugin.
// Run it after `npm run build`. A test fails while they are out of date.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execaSync } from "execa";

const root = fileURLToPath(new URL("..", import.meta.url));
const run = execaSync({ cwd: root, preferLocal: true });
const plugin = join(root, "plugin");

writeFileSync(join(root, "pawl.schema.json"), run`node dist/pawl.js schema`.stdout);
run`biome format --write pawl.schema.json`;

rmSync(join(plugin, "skills"), { recursive: true, force: true });
// A plugin keeps its skills as Claude Code's own folder does.
run({ env: { CLAUDE_CONFIG_DIR: plugin } })`node dist/pawl.js init --skills --global --agent claude`;
