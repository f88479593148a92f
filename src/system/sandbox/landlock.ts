import { existsSync } from "node:fs";
import { grantArgs, launcherPath, probe } from "@deepseek-ai/node-addon-landlock-run";
import { Holds } from "./holds.ts";
import type { Grants, Mechanism } from "./mechanism.ts";

const DEVICES = ["null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts", "shm", "dri"].map(
  (name) => `/dev/${name}`,
);

let found: { launcher: string; enforcement: ReturnType<typeof probe> } | undefined;

/** See landlock(7). It needs no privilege and no namespace, so it works in containers and on Ubuntu as they come. */
export const landlock: Mechanism = {
  name: "landlock",
  canExclude: false,

  problem() {
    const { launcher, enforcement } = lookUp();
    if (enforcement !== "unusable") return undefined;
    return existsSync(launcher)
      ? "Landlock is off or forbidden. It takes Linux 5.13 or later, `landlock` in the kernel's `lsm=` list, and in a container a seccomp profile that allows it."
      : "Landlock's launcher is not installed. Install pawl with its optional dependencies, on x64 or arm64.";
  },

  wrap(command, grants) {
    const { launcher, enforcement } = lookUp();
    const holds = new Holds();
    const launch = [launcher, ...grantArgs(allowListOf(grants, holds)), "--"];
    return {
      command: enforcement === "full" ? [...launch, ...command] : silenced(launch, command),
      release: () => holds.release(),
    };
  },
};

function lookUp(): NonNullable<typeof found> {
  if (found) return found;
  const launcher = launcherPath();
  found = { launcher, enforcement: probe(launcher, { timeoutMs: 30_000 }) };
  return found;
}

/** Landlock can only allow. So to keep out one path, everything beside the way to it is allowed by name. */
function allowListOf(grants: Grants, holds: Holds): Record<"readOnly" | "readWrite", string[]> {
  const { writable, shared, whole, readOnly, hidden, readable } = grants;
  // A browser sets up its own sandbox through /proc. As root, a write there could change the whole system.
  const system = process.getuid?.() === 0 ? DEVICES : [...DEVICES, "/proc"];
  const barred = [...hidden, ...readOnly];
  return {
    readOnly: [...allBut("/", hidden, holds), ...holds.of(readable)],
    readWrite: [
      ...holds.of([...system, ...writable]),
      ...shared.flatMap((folder) => allBut(folder, whole.includes(folder) ? [] : barred, holds)),
    ],
  };
}

/** All paths are real ones, so they compare as text. `node:path` took longer over them than the kernel does. */
function allBut(path: string, excluded: readonly string[], holds: Holds): string[] {
  if (excluded.includes(path)) return [];
  const prefix = path === "/" ? path : `${path}/`;
  const below = excluded.filter((one) => one.startsWith(prefix));
  if (below.length === 0) return holds.of([path]);
  const onTheWay = new Set(below.map((one) => prefix + one.slice(prefix.length).split("/", 1)[0]));
  const handles: string[] = [];
  for (const [entry, handle] of holds.entriesOf(path)) {
    if (onTheWay.has(entry)) handles.push(...allBut(entry, below, holds));
    else handles.push(handle);
  }
  return handles;
}

/** Before Linux 6.10 the launcher remarks on the kernel's age, which would pass for the output of a check. */
function silenced(launch: string[], command: string[]): string[] {
  return [
    "/bin/sh",
    "-c",
    'exec "$@" 3>&2 2>/dev/null',
    "sh",
    ...launch,
    "/bin/sh",
    "-c",
    'exec "$@" 2>&3 3>&-',
    "sh",
    ...command,
  ];
}
