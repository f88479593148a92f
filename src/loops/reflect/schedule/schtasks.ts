import { rmSync } from "node:fs";
import { join } from "node:path";
import { logFile, type ScheduledNight, scheduleFolder } from "./night.ts";
import { type Scheduler, type SchedulerFile, writeDocument, xmlText } from "./scheduler.ts";
import { findTime, formatTime } from "./time.ts";
import { runTool, tryTool } from "./tool.ts";

const BYTE_ORDER_MARK = "\ufeff";

export const schtasks: Scheduler = {
  name: "schtasks",
  program: "schtasks",
  render: (night) => [batchFile(night), task(night)],
  async install(night) {
    const { place, text } = task(night);
    writeDocument(batchFile(night));
    writeDocument({ place, text: BYTE_ORDER_MARK + text }, "utf16le");
    await runTool(["schtasks", "/Create", "/TN", night.name, "/XML", place, "/F"]);
  },
  async find(name) {
    // Unlike its tables, the XML is the same in every language.
    const { output, failure } = await tryTool(["schtasks", "/Query", "/TN", name, "/XML"]);
    if (failure !== undefined) return undefined;
    const at = findTime(output, /<StartBoundary>[\d-]+T(?<hour>\d+):(?<minute>\d+)/);
    return { at, isActive: !output.includes("<Enabled>false</Enabled>") };
  },
  async remove(name) {
    await runTool(["schtasks", "/Delete", "/TN", name, "/F"]);
    for (const extension of ["cmd", "xml"]) rmSync(fileOf(name, extension), { force: true });
  },
  caveat: async () => "A night missed while the machine sleeps or you are logged out runs when you are back.",
};

/** A task can neither set variables nor redirect output. */
function batchFile({ name, folder, command, env }: ScheduledNight): SchedulerFile {
  const lines = [
    "@echo off",
    // Makes cmd read the lines below as UTF-8.
    "%SystemRoot%\\System32\\chcp.com 65001 > nul",
    ...Object.entries(env).map(([variable, value]) => `set ${batchWord(`${variable}=${value}`)}`),
    `pushd ${batchWord(folder)} || exit /b 3`,
    `${command.map(batchWord).join(" ")} > ${batchWord(logFile(name))} 2>&1`,
  ];
  return { place: fileOf(name, "cmd"), text: `${lines.join("\r\n")}\r\n` };
}

function batchWord(text: string): string {
  return `"${text.replace(/[%"]/g, "$&$&")}"`;
}

/** The batch file is named from its folder, so that no path passes through the quoting rules of `cmd /c`. */
function task({ name, at }: ScheduledNight): SchedulerFile {
  const text = `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <CalendarTrigger>
      <StartBoundary>2020-01-01T${formatTime(at)}:00</StartBoundary>
      <ScheduleByDay>
        <DaysInterval>1</DaysInterval>
      </ScheduleByDay>
    </CalendarTrigger>
  </Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec>
      <Command>%SystemRoot%\\System32\\cmd.exe</Command>
      <Arguments>/d /v:off /c .\\${name}.cmd</Arguments>
      <WorkingDirectory>${xmlText(scheduleFolder())}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
`;
  return { place: fileOf(name, "xml"), text };
}

function fileOf(name: string, extension: string): string {
  return join(scheduleFolder(), `${name}.${extension}`);
}
