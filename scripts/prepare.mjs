// Builds dist/ when npm installs pawl from git, or packs it.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const BUILD_TOOLS =
  /^(@?tsdown|typescript|@types|@?hono|preact|yaml|liquidjs|picomatch|commander|@agentclientprotocol|mdast-util-from-markdown|playwright-core)(\/|$)/;

const env = { ...process.env, npm_config_global: "false", npm_config_location: "project" };
const run = (command) => execSync(command, { env, stdio: ["ignore", 2, 2] });

// Under `npm install -g`, npm's own install of the build tools inherits global mode, and so puts none here.
if (!existsSync("node_modules/tsdown")) {
  const manifest = readFileSync("package.json", "utf8");
  const { dependencies, devDependencies } = JSON.parse(manifest);
  // The tests' tools are ten times as large. The lockfile still decides the versions.
  const tools = Object.entries(devDependencies).filter(([name]) => BUILD_TOOLS.test(name));
  writeFileSync("package.json", JSON.stringify({ dependencies: { ...dependencies, ...Object.fromEntries(tools) } }));
  try {
    run("npm install --no-save --ignore-scripts --no-audit --no-fund");
  } finally {
    writeFileSync("package.json", manifest);
    // install.mjs would take this for a whole install, and `npm test` would find no test runner.
    rmSync("node_modules/.package-lock.json", { force: true });
  }
}
run("npm run --silent build");
