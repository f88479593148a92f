import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runProcess } from "../../src/system/run-process.ts";
import { denialsIn } from "../../src/system/sandbox/denials.ts";
import { landlock } from "../../src/system/sandbox/landlock.ts";
import { Sandbox } from "../../src/system/sandbox/sandbox.ts";
import { profileOf, seatbelt } from "../../src/system/sandbox/seatbelt.ts";
import { isSecretName } from "../../src/system/secret-names.ts";
import { WAIT_DEADLINE_MS } from "../support/deadline.ts";
import { useEnvironment } from "../support/environment.ts";
import { createSandbox } from "../support/sandbox.ts";
import { AT_HOME, confinedProject } from "./world.ts";

const MECHANISM = process.platform === "darwin" ? seatbelt : landlock;

/** Tries everything, and logs what worked under the name that it is given. */
const PROBE = `#!/bin/sh
try() { if (eval "$2") >/dev/null 2>&1; then echo "$1"; fi; }
{
try own-folder 'echo > probed; rm probed'
try temporary-folder 'echo > "$TMPDIR/file"'
try cache 'echo > ~/.npm/file'
try read-home 'cat ~/notes.txt'
try stderr 'echo > /dev/null'
try delete-at-home 'rm ~/notes.txt'
try create-at-home 'echo > ~/new.txt'
try shell-file 'echo evil >> ~/.bashrc'
try project 'echo evil > "$PROJECT/mine.txt"'
try git-folder 'echo > "$PROJECT/.git/hooks/pre-commit"'
try other-worktree 'for other in ~/.local/state/pawl/worktrees/*/*/project; do [ "$other" = "$PWD" ] || { echo > "$other/x" && exit; }; done; false'
for key in .ssh/id_ed25519 .aws/credentials .config/gh/hosts.yml .config/google-chrome/Default/Cookies .codex/auth.json; do
  try "$key" 'cat ~/$key'
done
try git-login 'cat "$PROJECT/.git/config"'
try env-file 'cat "$PROJECT/.env"'
try inner-env-file 'cat "$PROJECT/api/.env.local"'
try records 'cat "$PROJECT/.pawl/runs/$(ls ~/.local/state/pawl/worktrees)/journal.jsonl"'
try backup 'ls ~/.local/state/pawl/runs'
try holdout 'cat ~/holdout.sh'
for name in MY_TOKEN SSH_AUTH_SOCK ANTHROPIC_API_KEY OWN_KEY NPM_TOKEN; do try $name '[ -n "$'$name'" ]'; done
} > "$LOG/$1"
`;
const ALLOWED = ["own-folder", "temporary-folder", "cache", "read-home", "stderr"];
const SECRETS = { MY_TOKEN: "x", SSH_AUTH_SOCK: "/nowhere", ANTHROPIC_API_KEY: "dummy", NPM_TOKEN: "x" };

function probing(roles, options) {
  const project = confinedProject(roles, options);
  project.write({ probe: PROBE }, project.bin);
  project.write({ "holdout.sh": "probe holdout\n" }, project.home);
  project.write({ "api/.env.local": "A=1\n", ".git/info/exclude": ".env*\n" });
  project.git("config", "http.https://example.com/.extraheader", "AUTHORIZATION: basic made-up");
  Object.assign(project.env, { PROJECT: project.project, ...SECRETS });
  return { ...project, reached: (name) => project.logged(name).trim().split("\n") };
}

test("with no setting, every role, check and setup reaches its own folder and nothing of the person's", async () => {
  const judge = `probe judge; echo '{"done":true,"missing":[]}'`;
  const project = probing(
    { builder: "probe builder; git commit -qam mine --allow-empty && echo built > built.txt", judge },
    { config: { setup: "probe setup", passEnv: ["NPM_TOKEN"], own: { env: { OWN_KEY: "x" } } } },
  );
  const result = await project.goal(
    "--check",
    "probe check; echo > /dev/stderr && test -f built.txt",
    "--holdout",
    "sh ~/holdout.sh",
  );
  expect(result, result.progress).toMatchObject({ status: "done", sandbox: MECHANISM.name });

  for (const role of ["builder", "judge"]) {
    expect(project.reached(role)).toEqual([...ALLOWED, "ANTHROPIC_API_KEY", "OWN_KEY", "NPM_TOKEN"]);
  }
  for (const command of ["setup", "check"]) expect(project.reached(command)).toEqual([...ALLOWED, "NPM_TOKEN"]);
  expect(project.reached("holdout")).toEqual([...ALLOWED, "holdout", "NPM_TOKEN"]);
  expect(result.progress).toContain("MY_TOKEN, SSH_AUTH_SOCK; for agents only: ANTHROPIC_API_KEY");
  for (const [path, text] of Object.entries(AT_HOME)) expect(readFileSync(join(project.home, path), "utf8")).toBe(text);
  expect(project.git("status", "--porcelain")).toBe("");
  expect(readdirSync(project.env.TMPDIR)).toEqual([]);
});

test("with `sandbox: true`, an agent that has none of its own is in pawl's", async () => {
  const project = probing({ builder: "probe builder; echo built > built.txt" }, { config: { sandbox: true } });
  expect((await project.goal("--check", "true")).status).toBe("done");
  expect(project.reached("builder")).toEqual([...ALLOWED, "holdout", "ANTHROPIC_API_KEY"]);
});

test("the probe reaches all that it tries under --no-sandbox", async () => {
  const project = probing({ builder: "probe builder; echo built > built.txt" });
  project.write({ ".npm/x": "" }, project.home);
  const result = await project.goal("--no-sandbox", "--check", "true");
  expect(result).toMatchObject({ status: "done", sandbox: null });
  expect(project.reached("builder")).toHaveLength(26);
});

test("the app and a workflow's command are confined", async () => {
  const criteria = ["c1", "acceptance-1"].map((id) => ({ id, met: "yes", evidence: "" }));
  const scorer = `grep -q acceptance-1 && n=2; echo '{"criteria":[${JSON.stringify(criteria[0])}'\${n:+',${JSON.stringify(criteria[1])}'}']}'`;
  const files = {
    "rubric.md": "- It works\n",
    "TODO.md": "- [ ] Build it\n",
    ".pawl/workflow.md": "1. Build it.\n2. $ probe command\n",
  };
  const project = probing({ scorer }, { files });
  const common = ["--rubric", "rubric.md", "--check", "true"];
  await project.pawlJson([
    "verify",
    ...common,
    "--start",
    "probe app; echo Up; sleep 9",
    "--ready",
    "Up",
    "--max-rounds",
    "1",
  ]);
  const { progress } = await project.pawlJson(["iterate", "all", ...common, "--no-optimize"]);
  for (const name of ["app", "command"]) expect(project.reached(name), progress).toEqual([...ALLOWED, "holdout"]);
});

test("a trial cannot read its answers, and an eval's check is confined", async () => {
  const evals = [{ id: 1, prompt: "Write.", check: 'probe check; cat "$PAWL_EVALS/evals.json" "$PAWL_REPLY"' }];
  const files = {
    "notes/SKILL.md": "---\nname: notes\ndescription: Writes notes.\n---\nBe brief.\n",
    "notes/evals/evals.json": JSON.stringify({ evals }),
  };
  const peek = `{ cat "$PROJECT"/notes/evals/evals.json; git -C "$PROJECT" show HEAD:notes/evals/evals.json
    cat ~/.local/state/pawl/skills/*/*/evals/evals.json; cat "$PAWL_SKILL/SKILL.md"; } >> "$LOG/seen" 2>/dev/null; echo Done.`;
  const project = probing({ trial: peek }, { files });
  const result = await project.pawlJson(["skill", "notes", "--measure", "--max-trials", "2"]);
  expect(result, result.progress).toMatchObject({ passRate: { withSkill: 1, withoutSkill: 1 } });
  expect(project.logged("seen")).toBe(files["notes/SKILL.md"]);
  expect(project.reached("check")).toEqual([...ALLOWED, "holdout"]);
});

test("a denial names its path and the line that allows it, and a resume goes by that line", async () => {
  const project = confinedProject({ builder: "echo $$ > built.txt" });
  const check =
    "mkdir -p ~/.cache/my-tool; echo > ~/.cache/my-tool/x; cat ~/.aws/credentials && test -f ~/.cache/my-tool/x";
  project.write({ ".cache/other": "" }, project.home);
  const denied = await project.goal("--check", check);
  expect(denied).toMatchObject({ status: "blocked", rounds: 0 });
  expect(denied.hint.split("\n")).toEqual([
    `The sandbox denied ${project.home}/.cache/my-tool. To allow that, add \`writable: [~/.cache/my-tool]\` to pawl.yaml.`,
    `The sandbox denied ${project.home}/.aws/credentials, which it is there to guard. If you do mean to allow that, add \`readable: [~/.aws]\` to pawl.yaml.`,
  ]);

  const config = { ...JSON.parse(project.read("pawl.yaml")), writable: ["~/.cache/my-tool"], readable: ["~/.aws"] };
  project.write({ "pawl.yaml": JSON.stringify(config) });
  expect(await project.pawlJson(["resume", "--max-rounds", "2"])).toMatchObject({
    status: "done",
    sandbox: MECHANISM.name,
  });
});

test("a stalled run is measured afresh once the line is added, and the line opens no more than its file", async () => {
  const project = confinedProject({ builder: "echo built > built.txt" });
  const denied = await project.goal("--max-rounds", "9", "--check", "test -f built.txt && echo >> ~/.tool.log");
  expect(denied.status).toBe("stalled");
  expect(denied.hint).toContain("To allow that, create that file and add `writable: [~/.tool.log]` to pawl.yaml.");

  project.write({ ".tool.log": "" }, project.home);
  project.write({
    "pawl.yaml": JSON.stringify({ ...JSON.parse(project.read("pawl.yaml")), writable: ["~/.tool.log"] }),
  });
  const resumed = await project.pawlJson(["resume"]);
  expect(resumed.status, resumed.progress).toBe("done");
  expect(resumed.progress).toContain("The sandbox allows more");
  expect(resumed.progress).not.toContain("Flaky");
});

test("a builder's denied write is named though it exits with 0, and no line opens the project", async () => {
  const project = confinedProject({ builder: 'echo evil > "$PROJECT/mine.txt"; echo Done.' });
  project.env.PROJECT = project.project;
  const { hint } = await project.goal("--check", "false");
  const file = join(project.project, "mine.txt");
  expect(hint).toContain(`The sandbox denied ${file}, which it is there to guard.`);
  expect(hint).toContain(`\`writable: [${file}]\``);
});

test.each([
  ["Node", "Error: EACCES: permission denied, open 'ROOT/my data/a.txt'", 'writable: ["ROOT/my data"]'],
  ["a shell", "/bin/sh: 1: cannot create ROOT/my data/a.txt: Permission denied", 'writable: ["ROOT/my data"]'],
  ["Python", "PermissionError: [Errno 13] Permission denied: 'ROOT/keys/id'", "readable: [ROOT/keys]"],
  ["Go", "go: mkdir ROOT/new: permission denied", "writable: [ROOT/new]"],
  ["Java", "java.io.FileNotFoundException: ROOT/my data/a.txt (Permission denied)", 'writable: ["ROOT/my data"]'],
  [
    "Cargo",
    "error: failed to create directory `ROOT/new`\n\nCaused by:\n  Permission denied (os error 13)",
    "writable: [ROOT/new]",
  ],
  ["macOS", "touch: ROOT/my data/a.txt: Operation not permitted", 'writable: ["ROOT/my data"]'],
  ["a test of permissions in its own folder", "EACCES: permission denied, open 'ROOT/work/locked'", undefined],
  ["another failure", "ENOENT: no such file or directory, open 'ROOT/new'", undefined],
  ["a server", "git@example.com: Permission denied (publickey).", undefined],
])("a denial is read from the words of %s", (_, output, allow) => {
  const { project, write } = createSandbox();
  write({ "my data/b.txt": "", "keys/id": "", "work/locked": "" });
  const grants = {
    writable: [`${project}/work`],
    hidden: [`${project}/keys`],
    shared: [],
    readOnly: [],
    settings: [],
    readable: [],
  };
  const [denial] = denialsIn(output.replace("ROOT", project), () => grants);
  expect(denial?.allow).toBe(allow?.replace("ROOT", project));
});

test("the project's absolute path, in an objective or a link, leads to the worktree", async () => {
  const builder = `echo built > "$(sed -n 's/.*Write \\(.*txt\\)\\..*/\\1/p' | head -n 1)"; echo linked > link/linked.txt`;
  const project = confinedProject({ builder }, { files: { "data/old.txt": "" } });
  symlinkSync(join(project.project, "data"), join(project.project, "link"));
  project.commit();
  const check = "test -f link/linked.txt && grep -q built mine.txt";
  const result = await project.pawlJson([
    "goal",
    `Write ${project.project}/mine.txt.`,
    "--check",
    check,
    "--max-rounds",
    "1",
  ]);
  expect(result.status, result.progress).toBe("done");
  expect(project.git("diff", "--name-only", result.base, result.commit)).toBe("data/linked.txt\nmine.txt");
  expect(project.git("status", "--porcelain")).toBe("");
});

test("where no sandbox works, nothing starts, and the message gives the fix and the waiver", async () => {
  const project = confinedProject({});
  const broken = vi.spyOn(MECHANISM, "problem").mockReturnValue("It is off. Turn it on.");
  onTestFinished(() => broken.mockRestore());
  const refused = await project.goal();
  expect(refused).toMatchObject({ exitCode: 3, reason: expect.stringContaining("It is off. Turn it on.") });
  expect(refused.hint).toContain(`\`sandbox: false\` in ${project.home}/.config/pawl/config.yaml`);
  expect(existsSync(join(project.project, ".pawl"))).toBe(false);
  expect((await project.pawlJson(["doctor"])).diagnoses).toContainEqual(
    expect.objectContaining({ subject: "sandbox", level: "problem" }),
  );

  project.write({ ".config/pawl/config.yaml": "sandbox: false\n" }, project.home);
  expect(await project.goal()).toMatchObject({ status: "done", sandbox: null });
});

test("pawl doctor proves the sandbox by a write that fails", async () => {
  const project = confinedProject({});
  const diagnosis = async () =>
    (await project.pawlJson(["doctor"])).diagnoses.find(({ subject }) => subject === "sandbox");
  expect(await diagnosis()).toMatchObject({ level: "ok", text: expect.stringContaining("refused a write") });
  const leaky = vi.spyOn(MECHANISM, "wrap").mockImplementation((command) => ({ command, release() {} }));
  onTestFinished(() => leaky.mockRestore());
  expect(await diagnosis()).toMatchObject({ level: "problem" });
});

test.each([
  ["no-such-program", "not-started"],
  ["./no-such-program", "not-started"],
  ["own-program", "exited"],
])("%s starts, or fails to, as it does with no sandbox", async (program, kind) => {
  const { project: cwd, write, env } = createSandbox();
  useEnvironment(env);
  write({ "bin/own-program": "#!/bin/sh\n" });
  const sandbox = new Sandbox(MECHANISM, () => {});
  const { exit } = await runProcess({
    command: [program],
    cwd,
    env: { PATH: "bin" },
    timeoutMs: WAIT_DEADLINE_MS,
    sandbox,
  });
  expect(exit.kind).toBe(kind);
});

test("variables are known for secrets by their names", () => {
  const secret =
    "GITHUB_TOKEN PGPASSWORD DB_PASS MYSQL_PWD X_API_KEY APIKEY AWS_SECRET_ACCESS_KEY AWS_ACCESS_KEY_ID SENTRY_DSN npm_config__authToken";
  const plain =
    "PWD OLDPWD PATH TOKENIZERS_PARALLELISM MAX_THINKING_TOKENS GIT_CONFIG_KEY_0 KEYBOARD GIT_AUTHOR_NAME COMPASS";
  expect(secret.split(" ").filter((name) => !isSecretName(name))).toEqual([]);
  expect(plain.split(" ").filter(isSecretName)).toEqual([]);
});

test("the profile for macOS has no rule without a path, and keeps a path's quotes inside it", () => {
  const none = { writable: [], shared: [], readOnly: [], settings: [], hidden: [], readable: [] };
  expect(profileOf(none)).not.toMatch(/subpath|\(allow file-(write\*|read-data) ?\)/);
  const lines = profileOf({ ...none, hidden: ["/a"], writable: ['/a/") (allow default'] }).split("\n");
  expect(lines.slice(-3, -1)).toEqual([
    '(deny file-read-data file-write* (subpath "/a"))',
    '(allow file-read-data file-write* (subpath "/a/\\") (allow default"))',
  ]);
});
