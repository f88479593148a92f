import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { parse } from "yaml";
import { COMMANDS } from "../../src/cli/commands.ts";
import { repositoryRoot } from "../support/sandbox.ts";
import { GOAL, withShellAgent } from "./shell-agent.ts";

const WORKFLOW = join(repositoryRoot, "examples/github/review.yml");
const lacks = (program) => !which.sync(program, { nothrow: true });

test.each(COMMANDS)(
  "the example of $name names that command, and only flags that it has",
  ({ name, example, flags }) => {
    expect(example).toContain(`pawl ${name}`);
    expect(Object.keys(flags)).toEqual(expect.arrayContaining(example.match(/(?<= )--[\w-]+/g) ?? []));
  },
);

test("bash completes commands, flags, choices and runs", () => {
  const project = withShellAgent("");
  project.write({ ".pawl/runs/20310101-000000-000ab/journal.jsonl": "" });
  const lines = ["ve", "apply --sq", "goal x --det", "review --fail-on m", "show 2", "completion z"];
  const ask = (line) =>
    `COMP_WORDS=(pawl ${line}) COMP_CWORD=${line.split(" ").length}; _pawl; echo "\${COMPREPLY[*]}"`;
  const script = ['eval "$(pawl completion bash)"', ...lines.map(ask)].join("\n");
  expect(project.run("bash", ["-c", script])).toBe(
    "verify\n--squash\n--detach\nmajor minor\n20310101-000000-000ab\nzsh",
  );
});

test.skipIf(lacks("fish"))("fish completes them too", () => {
  const project = withShellAgent("");
  project.link("fish");
  const script = 'pawl completion fish | source; complete -C "pawl ve"; complete -C "pawl review --fail-on c"';
  expect(project.run("fish", ["--no-config", "-c", script])).toMatch(/^verify\traise .*\ncritical\t/);
});

test.skipIf(process.platform !== "linux" || lacks("script"))(
  "a terminal gets colours unless NO_COLOR is set, and never an agent's escape sequences",
  async () => {
    const project = withShellAgent("printf '\\033]0;title\\007\\n' > done");
    project.link("script");
    await project.command(GOAL);
    const screen = (env) =>
      project.run("script", ["-qc", "pawl diff; pawl follow", "/dev/null"], { env: { TERM: "xterm", ...env } });

    expect(screen({})).toContain("\u001b[32m+^[]0;title\u001b[39m");
    const plain = screen({ NO_COLOR: "1" });
    expect(plain).toContain("done: The checks hold");
    expect(plain.split("\u001b").filter((sequence) => /^(\[[\d;]*m|\])/.test(sequence))).toEqual([]);
  },
);

test("the GitHub example's review fails on a finding, and leaves the SARIF where it is uploaded from", () => {
  const findings = [{ title: "Wrong", severity: "major", file: "post.md", quote: "50 degrees", fix: "100" }];
  const reply = JSON.stringify({ findings, rulings: [] });
  const project = withShellAgent(`echo '${reply}'`);
  const BASE = project.git("rev-parse", "HEAD");
  project.commit({ "post.md": "Water boils at 50 degrees.\n" });
  const [review, upload] = parse(readFileSync(WORKFLOW, "utf8")).jobs.review.steps.slice(-2);

  expect(project.run("sh", ["-c", `${review.run} > /dev/null; echo $?`], { env: { BASE } })).toBe("1");
  const sarif = JSON.parse(readFileSync(join(project.root, upload.with.sarif_file), "utf8"));
  expect(sarif.runs[0].results).toMatchObject([
    { locations: [{ physicalLocation: { artifactLocation: { uri: "post.md" } } }] },
  ]);
});
