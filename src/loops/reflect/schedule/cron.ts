import { PawlError } from "../../../system/errors.ts";
import { posixWord } from "../../../system/shell.ts";
import { type ScheduledNight, shellLine } from "./night.ts";
import type { Scheduler } from "./scheduler.ts";
import { findTime } from "./time.ts";
import { runTool, tryTool } from "./tool.ts";

export const cron: Scheduler = {
  name: "cron",
  program: "crontab",
  render: (night) => [{ place: "crontab", text: cronLine(night) }],
  async install(night) {
    const bytes = Buffer.from(cronLine(night)).toString("latin1");
    await runTool(["crontab", "-"], withEntry(await readCrontab(), night.name, bytes));
  },
  async find(name) {
    const line = linesOf(await readCrontab()).find((line) => isEntry(line, name));
    return line ? { at: findTime(line, /^(?<minute>\d+) (?<hour>\d+) /), isActive: true } : undefined;
  },
  remove: async (name) => runTool(["crontab", "-"], withEntry(await readCrontab(), name, "")),
  caveat: async () =>
    "cron must be running, and skips a night while the machine sleeps. The next one reads what it missed.",
};

/** The crontab with `entry`, a whole line or nothing, in the place of the named night's. */
export function withEntry(crontab: string, name: string, entry: string): string {
  const lines = linesOf(crontab);
  const place = lines.findIndex((line) => isEntry(line, name));
  const others = lines.filter((line) => !isEntry(line, name));
  return others.toSpliced(place < 0 ? others.length : place, 0, entry).join("");
}

/** Each with its line end, without which cron refuses or ignores the last. */
function linesOf(crontab: string): string[] {
  return (crontab.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => (line.endsWith("\n") ? line : `${line}\n`));
}

/** A line that the person has commented out is theirs. */
function isEntry(line: string, name: string): boolean {
  return line.trimEnd().endsWith(` # ${name}`) && !line.trimStart().startsWith("#");
}

function cronLine(night: ScheduledNight): string {
  return `${night.at.minute} ${night.at.hour} * * * ${shellLine(night, cronWord)} # ${night.name}\n`;
}

/**
 * Most crons end a command at a bare `%`, and they differ on which backslashes they remove before the shell sees
 * them. So `\%` stands outside the quotes, where either may remove it, and no other backslash is followed by one.
 */
function cronWord(text: string): string {
  if (!/[%\\]/.test(text)) return posixWord(text);
  return `'${text.replace(/[%'\\]/g, (character) => (character === "\\" ? "\\''" : `'\\${character}'`))}'`;
}

async function readCrontab(): Promise<string> {
  const { output, failure } = await tryTool(["crontab", "-l"]);
  // The second is how BusyBox says that there is none yet.
  if (failure === undefined || /no crontab for|can't open '[^'/]+': No such file/i.test(failure)) return output;
  const hint = "It was left as it is. `crontab -l` must work first.";
  throw new PawlError("surroundings", `Your crontab cannot be read: ${failure}`, hint);
}
