// Builds dist/ when npm installs pawl from git, or packs it.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// Under `npm install -g`, npm's own install of the build tools inherits global mode, and so puts none here.
const env = { ...process.env, npm_config_global: "false", npm_config_location: "project" };
const run = (command) => execSync(command, { env, stdio: ["ignore", 2, 2] });

if (!existsSync("node_modules/tsdown")) run("npm ci --include=dev --ignore-scripts --no-audit --no-fund");
run("npm run --silent build");
