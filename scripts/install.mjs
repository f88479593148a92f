// Runs `npm ci` in each folder given, unless what is installed there is newer than its lockfile.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";

const modified = (...path) => statSync(join(...path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

for (const folder of process.argv.slice(2)) {
  if (modified(folder, "node_modules", ".package-lock.json") >= modified(folder, "package-lock.json")) continue;
  console.error(`Installing the packages of ${join(folder, "package.json")}. The first time, this can take minutes.`);
  // The project's own script would only build, which comes next anyway.
  execSync(`npm ci --include=dev --no-audit --no-fund${folder === "." ? " --ignore-scripts" : ""}`, {
    cwd: folder,
    stdio: "inherit",
  });
}
