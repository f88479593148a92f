import { chmodSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { calc, fix } from "../support/calculator.ts";
import { CHECK, quickCalculator, SHELL_TESTS } from "../support/quick-calculator.ts";

const TOKEN = `ghp_${"Zx81kQp0vLm3".repeat(3)}`;
const TYPED = `glpat-${"Tt7Yw2Bc".repeat(3)}`;
const PASSWORD = 'corr*ect "horse"!';
const LEAK = /Zx81kQp0|Tt7Yw2Bc|horse/;
const idle = { write: { "notes.txt": "later\n" } };

const filesHoldingSecrets = (...folders: string[]): string[] =>
  folders
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : []))
    .filter((file) => LEAK.test(readFileSync(file, "utf8")));
const recordsOf = ({ project, home }): string[] => [join(project, ".pawl/runs"), join(home, ".local/state/pawl/runs")];
const modeOf = (...path: string[]): string => (statSync(join(...path)).mode & 0o777).toString(8);

test("what a failing test prints stands in no prompt, record or result, and a resume replays it all", async () => {
  const files = { "test/calc.sh": `${SHELL_TESTS}equal "sends $SENT $(cat .env)" "$subtract" 2\n` };
  const world = quickCalculator({ builder: [idle, fix] }, { files, config: { copy: [".env"] } });
  world.write({ ".env": `DB_PASSWORD='${PASSWORD}'\n` });
  // The check fails unless it is run with the real token.
  const check = `SENT=${TOKEN}; export SENT; test \${#SENT} = 40 && ${CHECK}`;
  const first = await world.goal("--check", check, "--max-rounds", "1");
  const second = await world.pawlJson(["resume", "--max-rounds", "3"]);

  expect([first.status, second.status, second.rounds]).toEqual(["exhausted", "done", 2]);
  expect(world.agent.prompts("builder")[0]).toContain("sends [redacted] DB_PASSWORD='[redacted]'");
  expect(JSON.stringify([first, second, world.agent.prompts("builder"), world.agent.prompts("judge")])).not.toMatch(
    LEAK,
  );
  expect(filesHoldingSecrets(...recordsOf(world))).toEqual([]);
  expect(world.read(`.pawl/runs/${first.run}/journal.jsonl`)).not.toContain("run-restarted");
  expect([modeOf(world.home, ".local/state/pawl"), modeOf(world.project, ".pawl/runs", first.run)]).toEqual([
    "700",
    "700",
  ]);
});

test("a token in the objective reaches the builder and its files, and nothing else", async () => {
  const world = quickCalculator({ builder: { write: { "src/calc.js": calc.fixed, "key.txt": TYPED } } });
  const objective = `make subtract work, and then put the key of the old shop, ${TYPED}, in key.txt`;
  const result = await world.pawlJson(["goal", objective, "--check", CHECK]);

  expect(world.agent.prompts("builder")[0]).toContain(objective);
  expect(world.fileAt(result, "key.txt")).toBe(TYPED);
  const messages = world.git("log", "--format=%B", result.branch);
  expect(messages).toContain("[redacted]");
  expect(JSON.stringify([result, messages, world.agent.prompts("judge")])).not.toMatch(LEAK);
  expect(filesHoldingSecrets(...recordsOf(world))).toEqual([]);
});

test("a resume that has lost the key says so", async () => {
  const world = quickCalculator({ builder: [idle, fix] });
  await world.pawlJson(["goal", `subtract with ${TYPED}`, "--check", CHECK, "--max-rounds", "1"]);
  rmSync(join(world.home, ".local/state/pawl/keys"), { recursive: true });
  const { run, status } = await world.pawlJson(["resume", "--max-rounds", "3"]);
  expect(status).toBe("done");
  expect(world.read(`.pawl/runs/${run}/report.md`)).toContain("goes on with them masked");
});

test("a finding that quotes a token counts, as the critic read it or as it was shown it", async () => {
  const finding = (title: string, quote: string) => ({ title, severity: "critical", file: "a.js", quote, fix: "Cut." });
  const findings = [finding("A key", `const one = "${TOKEN}";`), finding("Other trouble", 'let two = "[redacted]";')];
  const script = { "critic:safety": { reply: { findings } }, orchestrator: { reply: { rulings: [] } } };
  const files = { "a.js": `const one = "${TOKEN}";\n${"\n".repeat(20)}let two = "${TYPED}";\n` };
  const world = quickCalculator(script, { files });
  const result = await world.pawlJson(["review", "a.js", "--critics", "safety", "--no-fix"]);

  expect(result.findings).toMatchObject([1, 22].map((line) => ({ state: "open", line })));
  expect(JSON.stringify([result, world.agent.prompts("critic:safety")])).not.toMatch(LEAK);
  expect(filesHoldingSecrets(...recordsOf(world))).toEqual([]);
  expect(JSON.parse(world.read(`.pawl/runs/${result.run}/findings.sarif`)).runs[0].results).toHaveLength(2);
});

const UNTRACKED = {
  ".env": `DB_PASSWORD='${PASSWORD}'\n`,
  "api/.env.local": "PORT=1\n",
  "deploy [1].pem": `-----BEGIN ${"PRIVATE"} KEY-----\n${"Zx81kQp0".repeat(8)}\n`,
  "opencode.json": '{ "provider": { "ours": { "options": { "apiKey": "Tt7Yw2Bc?" } } } }',
  ".npmrc": "//registry.example/:_authToken=Tt7Yw2Bc!\n",
};
const HARMLESS = { ".env.example": "DB_PASSWORD=\n", "ca.pem": "-----BEGIN CERTIFICATE-----\n", "env.js": "" };

test.for(["a repository", "a plain folder"])("untracked secret files stay out of a run in %s", async (kind) => {
  const commit = kind === "a repository";
  const world = quickCalculator({ builder: fix }, { commit, files: { ".gitignore": "" }, config: { copy: [".env"] } });
  world.write({ ...UNTRACKED, ...HARMLESS });
  chmodSync(join(world.project, ".env"), 0o600);
  const result = await world.goal("--check", `ls -l .env | grep -q rw------- && test ! -e .npmrc && ${CHECK}`);

  expect(result.status).toBe("done");
  expect(world.read(`.pawl/runs/${result.run}/report.md`)).toMatch(
    /secret: \.npmrc, api\/\.env\.local, deploy \S+\.pem, opencode\.json\. .*copy:/,
  );
  if (commit) {
    const added = world.git("diff", "--name-only", "--diff-filter=A", "HEAD", result.branch);
    expect(added.split("\n")).toEqual(Object.keys(HARMLESS));
  }
  expect(await world.pawlJson(["apply"])).toMatchObject({ exitCode: 0 });
  expect(Object.keys(UNTRACKED).map(world.read)).toEqual(Object.values(UNTRACKED));
});

test("a shared page masks what pawl knows, but no committed value and no code", async () => {
  const code = [
    "sorted(xs, key=len)",
    "'/home/dashboard'",
    "token = getToken()",
    "'-----BEGIN PRIVATE KEY-----'",
    "rest",
  ];
  const builder = {
    write: { "src/calc.js": calc.fixed, "a.py": `${code.join("\n")}\n`, "b.txt": `${PASSWORD} subtract` },
  };
  const world = quickCalculator({ builder });
  await world.goal();
  const env = { X_API_KEY: PASSWORD, DB_PASSWORD: "subtract" };
  await world.built.pawlJson(["show", "--html", "run.html"], { env });
  const page = world.read("run.html");
  expect(page).not.toMatch(LEAK);
  expect([...code, "[redacted] subtract"].filter((text) => !page.includes(text))).toEqual([]);
});
