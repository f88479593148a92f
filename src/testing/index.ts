// `pawl-loops/testing`: an agent for tests, which calls no model.
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** What one call does, in this order. Paths are from its working folder. */
export interface Turn {
  write?: Record<string, string>;
  remove?: string[];
  shell?: string;
  /** Text, or an object for a role that replies in JSON; `null` for silence. The default is "Done." */
  reply?: string | object | null;
  /** Keeps running until pawl ends it. */
  hang?: boolean;
  exit?: number;
}

/** By role: one turn for every call, or a list whose last turn repeats. `critic` stands for every critic. */
export type Script = Record<string, Turn | Turn[]>;

export interface ScriptedCall {
  role: string;
  prompt: string;
  schema?: object;
  cwd: string;
  pid: number;
  time: number;
}

export interface ScriptedAgent {
  /** For a loop's `agent` option, or to stand under `agents:` in pawl.yaml. */
  agent: { type: "command"; command: string[]; writable: string[] };
  /** So far, of one role or of all. */
  calls(role?: string): ScriptedCall[];
}

/** `folder` keeps the script and the record of calls. */
export function scriptedAgent(
  script: Script,
  folder: string = mkdtempSync(join(tmpdir(), "pawl-script-")),
): ScriptedAgent {
  const log = join(folder, "calls.jsonl");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "script.json"), JSON.stringify(script));
  writeFileSync(log, "");
  return {
    agent: {
      type: "command",
      command: [process.execPath, fileURLToPath(new URL("player.js", import.meta.url)), folder],
      writable: [folder],
    },
    calls: (role) =>
      readFileSync(log, "utf8")
        .split("\n")
        .slice(0, -1)
        .map((line): ScriptedCall => JSON.parse(line))
        .filter((call) => role === undefined || call.role === role),
  };
}
