import { isInstalled } from "./caches.ts";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];

/** By PATH. To look for each process would cost more than the sandbox does. */
const installed = new Map<string | undefined, { java: boolean; chrome: boolean }>();

/** The variables that lead programs to a process's temporary folder, since they may write no other. */
export function temporaryVariables(
  folder: string,
  given: NodeJS.ProcessEnv,
  further: readonly string[],
): NodeJS.ProcessEnv {
  const has = installed.get(process.env.PATH) ?? { java: isInstalled("java"), chrome: BROWSERS.some(isInstalled) };
  installed.set(process.env.PATH, has);
  // The last is where Chrome puts a profile when it is given none.
  const names = [
    "TMPDIR",
    ...["TMP", "TEMP"].filter((name) => given[name]),
    ...further,
    ...(has.chrome ? ["CHROME_CONFIG_HOME"] : []),
  ];
  const env: NodeJS.ProcessEnv = Object.fromEntries(names.map((name) => [name, folder]));
  if (has.java || given.JAVA_HOME)
    env.JAVA_TOOL_OPTIONS = `"-Djava.io.tmpdir=${folder}" ${given.JAVA_TOOL_OPTIONS ?? ""}`.trim();
  return env;
}
