import { defineConfig } from "tsdown";

export default defineConfig({
  entry: { pawl: "src/cli/pawl.ts", reaper: "src/system/reaper.ts" },
  loader: { ".md": "text" },
  fixedExtension: false,
  dts: false,
  logLevel: "warn",
});
