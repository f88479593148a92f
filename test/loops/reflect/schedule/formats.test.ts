import { realpathSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { XMLParser } from "fast-xml-parser";
import { afterEach, expect, test, vi } from "vitest";
import { cron, withEntry } from "../../../../src/loops/reflect/schedule/cron.ts";
import { launchd } from "../../../../src/loops/reflect/schedule/launchd.ts";
import { logFile, nightName } from "../../../../src/loops/reflect/schedule/night.ts";
import { schtasks } from "../../../../src/loops/reflect/schedule/schtasks.ts";
import { systemd } from "../../../../src/loops/reflect/schedule/systemd.ts";
import { createSandbox } from "../../../support/sandbox.ts";
import { cronCommand } from "./stand-ins.ts";

const AWKWARD = `l'été "100%" $HOME \${x} & <b> \\% \\\\ #1;`;
const NAME = "pawl-app-0123abcd";
const at = { hour: 2, minute: 5 };
const parseXml = (text) => new XMLParser().parse(text, true);

afterEach(() => vi.unstubAllEnvs());

/** How each reads its entry, by its manual, down to the line that the shell gets. */
const READERS = {
  "Debian's cron": [cron, cronCommand],
  "a cron that gives % no meaning": [cron, (text) => text.replace(/^(\S+ ){5}/, "")],
  systemd: [
    systemd,
    (text) =>
      /^ExecStart=\/bin\/sh -c "((?:\\.|[^"\\])*)"$/m
        .exec(text)[1]
        .replace(/%(.)/g, (_, next) => (next === "%" ? "%" : "SPECIFIER"))
        .replace(/\\(.)/g, "$1")
        .replace(/\$(.)/g, (_, next) => (next === "$" ? "$" : "VARIABLE")),
  ],
  launchd: [launchd, (text) => parseXml(text).plist.dict.array.string[2]],
};

test.each(Object.entries(READERS))("awkward paths reach the command through %s", (_, [scheduler, read]) => {
  const sandbox = createSandbox({ folderName: AWKWARD });
  vi.stubEnv("XDG_STATE_HOME", join(sandbox.home, AWKWARD));
  const command = ["sh", "-c", 'printf "%s\\n" "$PWD" "$CODEX_HOME" "$0" >&2', AWKWARD];
  const night = { name: NAME, at, folder: sandbox.project, command, env: { CODEX_HOME: AWKWARD } };
  const line = read(scheduler.render(night)[0].text);

  sandbox.run("sh", ["-c", line], { cwd: "/" });
  sandbox.run("sh", ["-c", line], { cwd: "/" });

  // Once, not twice: a night replaces the log.
  expect(sandbox.run("cat", [logFile(NAME)]).split("\n")).toEqual([realpathSync(sandbox.project), AWKWARD, AWKWARD]);
});

test("a Windows task runs a batch file in which % and & mean nothing", () => {
  vi.stubEnv("XDG_STATE_HOME", "/R&D");
  const command = ["C:\\Program Files\\node.exe", "C:\\été\\pawl.js", "reflect"];
  const night = { name: NAME, at, folder: "C:\\100% R&D", command, env: { PATH: "C:\\a&b;C:\\%c%" } };

  const [batch, task] = schtasks.render(night);

  expect(batch.text.split("\r\n").slice(2)).toEqual([
    'set "PATH=C:\\a&b;C:\\%%c%%"',
    'pushd "C:\\100%% R&D" || exit /b 3',
    `"C:\\Program Files\\node.exe" "C:\\été\\pawl.js" "reflect" > "/R&D/pawl/schedule/${NAME}.log" 2>&1`,
    "",
  ]);
  const { Exec } = parseXml(task.text).Task.Actions;
  expect(join(Exec.WorkingDirectory, Exec.Arguments.split("\\").at(-1))).toBe(batch.place);
});

test("a night's name is plain, and differs for projects of the same name", () => {
  expect(nightName("/a/Mon Été_v2.0")).toMatch(/^pawl-mon-ete-v2-0-[0-9a-f]{8}$/);
  expect(nightName("/a/日本語")).toMatch(/^pawl-[0-9a-f]{8}$/);
  expect(nightName("/a/app")).not.toBe(nightName("/b/app"));
});

test("editing a crontab changes the night's own line and no other byte", () => {
  const entry = (hour) => `0 ${hour} * * * night # ${NAME}\n`;
  const byte = fc.integer({ min: 0, max: 255 }).map((code) => String.fromCharCode(code));
  const lookalike = fc.constantFrom(`#${entry(1)}`, `# ${NAME}`, `0 1 * * * x # ${NAME}9`, `0 1 * * * cat ${NAME}`);
  const lines = fc
    .array(fc.oneof(fc.string({ unit: byte }), lookalike))
    .map((all) => all.map((line) => `${line}\n`).join(""));

  fc.assert(
    fc.property(lines, lines, (before, after) => {
      expect(withEntry(before, NAME, entry(2))).toBe(before + entry(2));
      expect(withEntry(`${before}unended`, NAME, entry(2))).toBe(`${before}unended\n${entry(2)}`);
      expect(withEntry(before + entry(2) + after + entry(4), NAME, entry(3))).toBe(before + entry(3) + after);
      expect(withEntry(before + entry(2) + after, NAME, "")).toBe(before + after);
    }),
    { seed: 1, numRuns: 300 },
  );
});
