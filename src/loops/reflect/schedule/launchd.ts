import { existsSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { readText } from "../../../system/files.ts";
import { type ScheduledNight, shellLine } from "./night.ts";
import { type Scheduler, type SchedulerFile, writeDocument, xmlText } from "./scheduler.ts";
import { findTime } from "./time.ts";
import { runTool, tryTool } from "./tool.ts";

/** The login session, where the keychain that holds an agent's login is open. */
const DOMAIN = `gui/${process.getuid?.()}`;

export const launchd: Scheduler = {
  name: "launchd",
  program: "launchctl",
  render: (night) => [plist(night)],
  async install(night) {
    await unload(night.name);
    writeDocument(plist(night));
    await runTool(["launchctl", "enable", `${DOMAIN}/${night.name}`]);
    await runTool(["launchctl", "bootstrap", DOMAIN, plistFile(night.name)]);
  },
  async find(name) {
    if (!existsSync(plistFile(name))) return undefined;
    const at = findTime(readText(plistFile(name)), /<key>Hour<\D+(?<hour>\d+)\D+<key>Minute<\D+(?<minute>\d+)/);
    return { at, isActive: await isLoaded(name) };
  },
  async remove(name) {
    await unload(name);
    rmSync(plistFile(name));
  },
  caveat: async () =>
    "A night missed while the Mac sleeps runs when it wakes; none runs while you are logged out. " +
    "macOS may deny a night the Desktop, Documents and Downloads folders.",
};

async function isLoaded(name: string): Promise<boolean> {
  return (await tryTool(["launchctl", "print", `${DOMAIN}/${name}`])).failure === undefined;
}

async function unload(name: string): Promise<void> {
  if (await isLoaded(name)) await runTool(["launchctl", "bootout", `${DOMAIN}/${name}`]);
}

function plist(night: ScheduledNight): SchedulerFile {
  const text = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>
  <string>${night.name}</string>
  <key>ProgramArguments</key>
  <array>
    <string>/bin/sh</string>
    <string>-c</string>
    <string>${xmlText(shellLine(night))}</string>
  </array>
  <key>StartCalendarInterval</key>
  <dict>
    <key>Hour</key>
    <integer>${night.at.hour}</integer>
    <key>Minute</key>
    <integer>${night.at.minute}</integer>
  </dict>
</dict>
</plist>
`;
  return { place: plistFile(night.name), text };
}

function plistFile(name: string): string {
  return join(homedir(), "Library", "LaunchAgents", `${name}.plist`);
}
