import { spawnSync } from "node:child_process";
import type { Grants, Mechanism } from "./mechanism.ts";

const PROGRAM = "/usr/bin/sandbox-exec";

/** The sockets of launchd's ssh-agent and of Docker. */
const SOCKETS = String.raw`/(Listeners|docker[^/]*\.sock|podman[^/]*\.sock|agent\.[0-9]+)$`;

/** macOS's `sandbox-exec`. */
export const seatbelt: Mechanism = {
  name: "sandbox-exec",
  canExclude: true,

  problem() {
    const { status } = spawnSync(PROGRAM, ["-p", "(version 1)(allow default)", "/usr/bin/true"], { timeout: 30_000 });
    return status === 0
      ? undefined
      : "sandbox-exec cannot start, as happens inside another sandbox. Run pawl outside it.";
  },

  wrap: (command, grants) => ({ command: [PROGRAM, "-p", profileOf(grants), "--", ...command], release() {} }),
};

/** Of the rules that fit, the last one wins. */
export function profileOf({ writable, shared, readOnly, settings, hidden, readable }: Grants): string {
  // With no path, a rule would be for every file.
  const rule = (verdict: string, paths: string[]): string[] =>
    paths.length > 0 ? [`(${verdict} ${paths.map((path) => `(subpath ${quoted(path)})`).join(" ")})`] : [];
  return [
    "(version 1)",
    "(allow default)",
    "(deny file-write*)",
    '(allow file-write* (regex #"^/dev/(null|zero|tty[^/]*|ptmx|dtracehelper|fd/[0-9]+)$"))',
    ...rule("allow file-write*", shared),
    ...rule("deny file-write*", [...readOnly, ...settings]),
    ...rule("deny file-read-data file-write*", hidden),
    ...rule("allow file-read-data", readable),
    ...rule("allow file-read-data file-write*", writable),
    `(deny network-outbound (regex #"${SOCKETS}"))`,
  ].join("\n");
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}
