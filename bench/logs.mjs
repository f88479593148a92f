import { randomUUID } from "node:crypto";
import { mkdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inScratch, sideBySide } from "./support.mjs";

const HOUR_MS = 60 * 60 * 1000;
const CALLS_PER_SESSION = 120;

const PARSE_ONLY = `
import { createReadStream, readdirSync } from "node:fs";
import { createInterface } from "node:readline";
for (const name of readdirSync(process.argv[2])) {
  const input = createReadStream(process.argv[2] + "/" + name);
  for await (const line of createInterface({ input, crlfDelay: Infinity })) JSON.parse(line);
}
`;

export function measure() {
  return inScratch(({ root, write, run, pawl }) => {
    const logs = join(root, "logs");
    mkdirSync(logs);
    write({ "parse-only.mjs": PARSE_ONLY });
    const files = [];
    const reflect = (expectedSessions = files.length) => {
      const { stdout, ...cost } = pawl(["reflect", "--no-model", "--dry-run", "--json", "--logs", logs]);
      const { sessions } = JSON.parse(stdout);
      if (sessions !== expectedSessions) throw new Error(`${sessions} sessions were read, not ${expectedSessions}.`);
      return cost;
    };
    const peak = () => `${reflect().peakMegabytes.toFixed(0)} MB (${files.length} sessions)`;

    growTo(250e6, logs, files);
    const speed = sideBySide(
      5,
      () => reflect().ms,
      () => run(process.execPath, ["parse-only.mjs", logs]).ms,
    );
    const smallPeak = peak();
    growTo(2500e6, logs, files);
    const largePeak = peak();
    // Their records stay in the window, so any file that was opened would show as a session.
    for (const file of files) utimesSync(file, 0, 0);
    const skipping = reflect(0).ms;

    return [
      { what: "`pawl reflect` on 250 MB of logs", target: "≤ 1.5× parsing each line", measured: speed },
      { what: "peak memory, 250 MB of logs", target: "< 200 MB", measured: smallPeak },
      { what: "peak memory, 2.5 GB of logs", target: "< 200 MB", measured: largePeak },
      {
        what: "2.5 GB of logs older than the window",
        target: "not opened",
        measured: `none read, in ${skipping.toFixed(0)} ms`,
      },
    ];
  });
}

function growTo(bytes, folder, files) {
  let size = files.reduce((sum, file) => sum + statSync(file).size, 0);
  while (size < bytes) {
    const file = join(folder, `${files.length}.jsonl`);
    writeFileSync(file, session(files.length));
    size += statSync(file).size;
    files.push(file);
  }
}

/** A Claude Code session with the proportions of real ones: about 2.5 kB a line, and one call in twelve failing. */
function session(serial) {
  const sessionId = randomUUID();
  let time = Date.now() - 20 * HOUR_MS + serial * 1000;
  const record = (type, message, extra) => {
    time += 3000;
    const place = { parentUuid: randomUUID(), isSidechain: false, cwd: "/home/user/app", sessionId, gitBranch: "main" };
    const timestamp = new Date(time).toISOString();
    return `${JSON.stringify({ ...place, type, message: { role: type, ...message }, uuid: randomUUID(), timestamp, ...extra })}\n`;
  };
  const usage = { input_tokens: 8, cache_read_input_tokens: 50_936, output_tokens: 120, service_tier: "standard" };
  const assistant = (block) => record("assistant", { id: `msg_${time}`, model: "model", content: [block], usage });

  const lines = [record("user", { content: "Make the date parser accept time zones." })];
  for (let index = 0; index < CALLS_PER_SESSION; index++) {
    const id = `toolu_${serial}_${index}`;
    const { name, input, output, fails = false } = callFor(serial, index);
    const result = { type: "tool_result", tool_use_id: id, content: output, is_error: fails };
    lines.push(
      assistant({ type: "text", text: "Next I look at how the parser treats offsets, and then run the tests." }),
      assistant({ type: "tool_use", id, name, input }),
      record("user", { content: [result] }, { toolUseResult: { stdout: output } }),
    );
  }
  return [...lines, assistant({ type: "text", text: "Done. All tests pass." })].join("");
}

const SOURCE = Array.from({ length: 130 }, (_, n) => `${n}→\tconst part${n} = parse("value", options.zone);`).join(
  "\n",
);
const PASSING = Array.from({ length: 40 }, (_, n) => `ok ${n} - parses the date in case ${n}`).join("\n");

function callFor(serial, index) {
  const file_path = `/home/user/app/src/part-${serial}-${index}.js`;
  const bash = (command, output, fails) => ({ name: "Bash", input: { command }, output, fails });
  if (index % 12 === 11) {
    const failures = [
      { name: "Read", input: { file_path }, output: "File does not exist.", fails: true },
      { name: "Edit", input: { file_path }, output: "String to replace not found in file.", fails: true },
      bash("npm run lint 2>&1 | head -50", `${file_path}:3:7: unused variable\n1 error`),
      bash("npm test", `Exit code 1\n${PASSING}\nnot ok 41 - zones\n# fail 1`, true),
      bash(`cat ${file_path}`, `Exit code 1\ncat: ${file_path}: No such file or directory`, true),
      bash("git push", `Exit code 128\nfatal: unable to reach 10.0.0.${index}`, true),
    ];
    return failures[(serial + (index - 11) / 12) % failures.length];
  }
  const edit = { file_path, old_string: SOURCE.slice(0, 400), new_string: SOURCE.slice(400, 900) };
  const calls = [
    { name: "Read", input: { file_path }, output: SOURCE },
    { name: "Edit", input: edit, output: SOURCE.slice(0, 1500) },
    bash("cd /home/user/app && npm test 2>&1 | tail -50", `${PASSING}\n# fail 0`),
    { name: "Read", input: { file_path }, output: SOURCE },
    bash(`grep -rn "zone" src | head -20`, SOURCE.slice(0, 1000)),
  ];
  return calls[index % calls.length];
}
