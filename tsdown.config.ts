import { cpSync, readFileSync } from "node:fs";
import { defineConfig } from "tsdown";

/**
 * As hundreds of small files these would take a third of a run's start-up, and a third of the install.
 * zod is installed as well, since the library's types name it.
 */
const BUNDLED = withDependencies([
  ...["zod", "yaml", "liquidjs", "picomatch", "commander", "hono", "@hono/node-server"],
  ...["@agentclientprotocol/sdk", "mdast-util-from-markdown"],
]);

const LIBRARY = { index: "src/index.ts", testing: "src/testing/index.ts" };

export default defineConfig([
  {
    name: "types",
    entry: LIBRARY,
    loader: { ".md": "text" },
    dts: { emitDtsOnly: true },
    checks: { pluginTimings: false },
    fixedExtension: false,
    logLevel: "warn",
  },
  {
    name: "code",
    entry: {
      ...LIBRARY,
      pawl: "src/cli/pawl.ts",
      reaper: "src/system/reaper.ts",
      keeper: "src/system/keeper.ts",
      unpipe: "src/checks/unpipe.ts",
      player: "src/testing/player.ts",
      "page-visit": "src/app/programs/page-visit.ts",
      "playwright-cli": "src/app/programs/playwright-cli.ts",
    },
    loader: { ".md": "text" },
    checks: { pluginTimings: false },
    deps: { alwaysBundle: ["zod"], onlyBundle: BUNDLED },
    // Help lists the agents. As a file each, their profiles would make it a tenth slower.
    outputOptions: { codeSplitting: { groups: [{ name: "agents", test: /src[\\/]agents[\\/]index\.ts$/ }] } },
    copy: [
      ...BUNDLED.map((name) => ({ from: `node_modules/${name}/{LICENSE,license}*`, to: `dist/licenses/${name}` })),
      { from: "src/checks/reports/reporters", to: "dist" },
      { from: "src/agents/opencode/opencode-plugin", to: "dist" },
    ],
    hooks: { "build:done": copyPlaywright },
    fixedExtension: false,
    dts: false,
    logLevel: "warn",
  },
  {
    name: "page",
    entry: { page: "src/web/page/main.tsx" },
    tsconfig: "src/web/page/tsconfig.json",
    platform: "browser",
    target: "es2023",
    checks: { pluginTimings: false },
    deps: { onlyBundle: ["preact"] },
    minify: true,
    css: { fileName: "page.css", minify: true },
    banner: { js: "/*! Includes Preact: MIT licence, copyright 2015-present Jason Miller. */" },
    fixedExtension: false,
    dts: false,
    logLevel: "warn",
  },
]);

function withDependencies(names: string[]): string[] {
  const all = new Set(names);
  for (const name of all) {
    const { dependencies = {} } = JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8"));
    for (const needed of Object.keys(dependencies)) if (!needed.startsWith("@types/")) all.add(needed);
  }
  return [...all];
}

/** It finds its files by their paths, so it cannot be bundled. Its viewers and types would nearly double its size. */
function copyPlaywright(): void {
  const isNeeded = (path: string): boolean => !/[\\/](vite|types|skills|bin)$/.test(path);
  cpSync("node_modules/playwright-core", "dist/playwright", { recursive: true, filter: isNeeded });
}
