import { homedir } from "node:os";
import type { Environment } from "../system/process.ts";

export function homeOf(env: Environment): string {
  return env[process.platform === "win32" ? "USERPROFILE" : "HOME"] ?? homedir();
}
