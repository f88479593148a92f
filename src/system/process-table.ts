import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** A live process. Zombies are left out everywhere: they have ended. */
export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** Tells this process from a later one that was given the same id. */
  birth: string;
}

/**
 * What the system tells about its processes. A process that ends while it is being read is simply absent.
 * Questions are about many at once, since on most systems each costs a process of its own.
 */
interface ProcessTable {
  pids(): number[];
  entries(pids: readonly number[]): ProcessEntry[];
  /** Those whose environment holds the text. */
  marked(pids: readonly number[], text: string): number[];
  writesTo(pid: number, files: readonly string[]): boolean;
}

const procFilesystem: ProcessTable = {
  pids: () => readdirSync("/proc").map(Number).filter(Number.isInteger),
  entries: (pids) =>
    pids.flatMap((pid) => {
      const stat = unlessGone(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
      // The name, in brackets, may itself hold spaces and brackets.
      const [state, parent, group, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      if (!state || state === "Z" || state === "X") return [];
      bootId ??= unlessGone(() => readFileSync("/proc/sys/kernel/random/boot_id", "latin1").trim());
      return { pid, parent: Number(parent), group: Number(group), birth: `${bootId}/${rest[16]}` };
    }),
  marked: (pids, text) =>
    pids.filter((pid) => unlessGone(() => readFileSync(`/proc/${pid}/environ`, "latin1")).includes(text)),
  writesTo: (pid, files) =>
    [1, 2].some((fd) => files.includes(unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`)))),
};
let bootId: string | undefined;

export const psCommand: ProcessTable = {
  pids: () => ps([], []).map(({ pid }) => pid),
  entries: (pids) =>
    ps([], ["state", "ppid", "pgid", "lstart"]).flatMap(({ pid, columns }) => {
      const [state = "", parent, group, ...birth] = columns.split(/\s+/);
      if (!pids.includes(pid) || state.startsWith("Z")) return [];
      return { pid, parent: Number(parent), group: Number(group), birth: birth.join(" ") };
    }),
  marked: (pids, text) =>
    ps([process.platform === "darwin" ? "-E" : "-e", "-ww"], ["command"])
      .filter(({ pid, columns }) => pids.includes(pid) && columns.includes(text))
      .map(({ pid }) => pid),
  writesTo: () => false,
};

/** Windows has neither, and there the table is empty: see `launchKept`. */
export const processTable: ProcessTable = process.platform === "linux" ? procFilesystem : psCommand;

/** A row for every process. Each column has an `-o` of its own, as BSD reads all that follows a `=` as a heading. */
function ps(flags: string[], columns: string[]): { pid: number; columns: string }[] {
  if (process.platform === "win32") return [];
  const args = ["-A", ...flags, ...["pid", ...columns].flatMap((column) => ["-o", `${column}=`])];
  const env = { LC_ALL: "C", TZ: "UTC" };
  const text = unlessGone(() => execFileSync("/bin/ps", args, { encoding: "latin1", env, maxBuffer: Infinity }));
  return [...text.matchAll(/^ *(\d+)(.*)/gm)].map(([, pid, rest = ""]) => ({ pid: Number(pid), columns: rest.trim() }));
}

function unlessGone(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}
