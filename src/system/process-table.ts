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

/** What the system tells about its processes. A process that ends while it is being read is simply absent. */
interface ProcessTable {
  pids(): number[];
  entry(pid: number): ProcessEntry | undefined;
  environmentHolds(pid: number, text: string): boolean;
  writesTo(pid: number, files: readonly string[]): boolean;
}

const procFilesystem: ProcessTable = {
  pids: () => readdirSync("/proc").map(Number).filter(Number.isInteger),
  entry(pid) {
    const stat = unlessGone(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
    // The name, in brackets, may itself hold spaces and brackets.
    const [state, parent, group, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!state || state === "Z" || state === "X") return undefined;
    bootId ??= unlessGone(() => readFileSync("/proc/sys/kernel/random/boot_id", "latin1").trim());
    return { pid, parent: Number(parent), group: Number(group), birth: `${bootId}/${rest[16]}` };
  },
  environmentHolds: (pid, text) => unlessGone(() => readFileSync(`/proc/${pid}/environ`, "latin1")).includes(text),
  writesTo: (pid, files) =>
    [1, 2].some((fd) => files.includes(unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`)))),
};
let bootId: string | undefined;

const psCommand: ProcessTable = {
  pids: () => ps("-A", "-o", "pid=").split(/\s+/).map(Number).filter(Boolean),
  entry(pid) {
    const [state, parent, group, ...birth] = ps("-p", `${pid}`, "-o", "state=,ppid=,pgid=,lstart=").split(/\s+/);
    if (!state || state.startsWith("Z")) return undefined;
    return { pid, parent: Number(parent), group: Number(group), birth: birth.join(" ") };
  },
  environmentHolds: (pid, text) => ps("-Eww", "-p", `${pid}`, "-o", "command=").includes(text),
  writesTo: () => false,
};

export const processTable: ProcessTable = process.platform === "linux" ? procFilesystem : psCommand;

function ps(...args: string[]): string {
  const env = { LC_ALL: "C", TZ: "UTC" };
  return unlessGone(() => execFileSync("/bin/ps", args, { encoding: "latin1", env, stdio: "pipe" }).trim());
}

function unlessGone(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}
