import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../system/process.ts";

/** The check's environment, with what makes runners name every test without changing what they run. */
export function reportingEnvironment(env: Environment): Environment {
  return {
    ...env,
    // Every outcome, because the last -r replaces any that the project set.
    PYTEST_ADDOPTS: `${env.PYTEST_ADDOPTS ?? ""} -rfEsxXp`.trim(),
    // A plain -v would also make `go build` list its packages.
    GOFLAGS: `${env.GOFLAGS || savedGoFlags(env)} -test.v`.trim(),
  };
}

/** What `go env -w` has saved, which Go ignores once the variable is set. */
function savedGoFlags({ GOENV, APPDATA, XDG_CONFIG_HOME, HOME = "" }: Environment): string {
  const settings =
    process.platform === "darwin"
      ? join(HOME, "Library", "Application Support")
      : APPDATA || XDG_CONFIG_HOME || join(HOME, ".config");
  const file = GOENV || join(settings, "go", "env");
  return (existsSync(file) && /^GOFLAGS=(.*)/m.exec(readFileSync(file, "utf8"))?.[1]) || "";
}
