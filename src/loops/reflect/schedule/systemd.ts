import { existsSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { readText } from "../../../system/files.ts";
import { type ScheduledNight, shellLine } from "./night.ts";
import { type Scheduler, type SchedulerFile, writeDocument } from "./scheduler.ts";
import { findTime, formatTime } from "./time.ts";
import { runTool, tryTool } from "./tool.ts";

const SYSTEMCTL = ["systemctl", "--user"];

export const systemd: Scheduler = {
  name: "systemd",
  program: "systemctl",
  render: units,
  async install(night) {
    for (const unit of units(night)) writeDocument(unit);
    await runTool([...SYSTEMCTL, "daemon-reload"]);
    await runTool([...SYSTEMCTL, "enable", "--now", `${night.name}.timer`]);
  },
  async find(name) {
    const timer = unitFile(`${name}.timer`);
    if (!existsSync(timer)) return undefined;
    const at = findTime(readText(timer), /^OnCalendar=\*-\*-\* (?<hour>\d+):(?<minute>\d+)/m);
    return { at, isActive: await isActive(`${name}.timer`) };
  },
  async remove(name) {
    const timer = `${name}.timer`;
    if (await isActive(timer)) await runTool([...SYSTEMCTL, "stop", timer]);
    // This is all that `disable` does, and it needs no manager.
    for (const unit of [join("timers.target.wants", timer), timer, `${name}.service`]) {
      rmSync(unitFile(unit), { force: true });
    }
    await tryTool([...SYSTEMCTL, "daemon-reload"]);
  },
  async caveat() {
    const { output } = await tryTool(["loginctl", "show-user", String(process.getuid?.()), "--property=Linger"]);
    const asleep = "A night missed while the machine sleeps runs when it wakes.";
    if (output.includes("Linger=yes")) return asleep;
    return `${asleep} While you are logged out it waits for your next login, unless you run \`loginctl enable-linger\`.`;
  },
};

export function userManagerAnswers(): Promise<boolean> {
  return isActive("timers.target");
}

async function isActive(unit: string): Promise<boolean> {
  const { output, failure } = await tryTool([...SYSTEMCTL, "is-active", "--quiet", unit]);
  // Some container images have a `systemctl` that prints an apology and succeeds.
  return failure === undefined && output === "";
}

function units(night: ScheduledNight): SchedulerFile[] {
  const service = `[Unit]
Description=Nightly reflection (${night.name})

[Service]
Type=oneshot
ExecStart=/bin/sh -c ${unitWord(shellLine(night))}
`;
  const timer = `[Unit]
Description=Nightly reflection (${night.name})

[Timer]
OnCalendar=*-*-* ${formatTime(night.at)}:00
Persistent=true

[Install]
WantedBy=timers.target
`;
  return [
    { place: unitFile(`${night.name}.service`), text: service },
    { place: unitFile(`${night.name}.timer`), text: timer },
  ];
}

/** systemd expands `%` and `$` even between quotes. */
function unitWord(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replace(/[%$]/g, "$&$&")}"`;
}

function unitFile(unit: string): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "systemd", "user", unit);
}
