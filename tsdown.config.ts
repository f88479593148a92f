import { defineConfig } from "tsdown";

/** Every run loads these, and as hundreds of small files they would take a third of its start-up. */
const ON_EVERY_RUN = ["zod", "yaml", "liquidjs", "picomatch", "commander"];
const LIBRARY = { index: "src/index.ts", testing: "src/testing/index.ts" };

export default defineConfig([
  {
    entry: LIBRARY,
    loader: { ".md": "text" },
    dts: { emitDtsOnly: true },
    checks: { pluginTimings: false },
    fixedExtension: false,
    logLevel: "warn",
  },
  {
    entry: { ...LIBRARY, pawl: "src/cli/pawl.ts", reaper: "src/system/reaper.ts", player: "src/testing/player.ts" },
    loader: { ".md": "text" },
    checks: { pluginTimings: false },
    deps: { alwaysBundle: ON_EVERY_RUN, onlyBundle: ON_EVERY_RUN },
    fixedExtension: false,
    dts: false,
    logLevel: "warn",
  },
  {
    entry: { page: "src/web/page/main.tsx" },
    tsconfig: "src/web/page/tsconfig.json",
    platform: "browser",
    target: "es2023",
    deps: { onlyBundle: ["preact"] },
    minify: true,
    css: { fileName: "page.css", minify: true },
    banner: { js: "/*! Includes Preact: MIT licence, copyright 2015-present Jason Miller. */" },
    fixedExtension: false,
    dts: false,
    logLevel: "warn",
  },
]);
