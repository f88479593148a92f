import { Console } from "node:console";

/** A person's own loop may log, even as it is loaded. With `--json`, standard output is to hold the result alone. */
export function divertConsole({ json = false }): void {
  if (json) globalThis.console = new Console(process.stderr);
}
