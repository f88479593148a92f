import { defineConfig } from "tsdown";

/** Every run loads these, and as hundreds of small files they would take a third of its start-up. */
const BUNDLED = ["zod", "yaml", "liquidjs", "picomatch", "commander"];

export default defineConfig({
  entry: { pawl: "src/cli/pawl.ts", reaper: "src/system/reaper.ts" },
  loader: { ".md": "text" },
  deps: { alwaysBundle: BUNDLED, onlyBundle: BUNDLED },
  fixedExtension: false,
  dts: false,
  logLevel: "warn",
});
