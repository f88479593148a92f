import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Ajv from "ajv";
import { execa } from "execa";
import { parse as shellWords } from "shell-quote";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { configSchema } from "../../src/config/schema.ts";
import { LOOPS } from "../../src/loops/catalog.ts";
import { actingAgent, inProcess } from "../support/in-process.ts";
import { createSandbox, pawlProgram, repositoryRoot } from "../support/sandbox.ts";

const PAGES = [
  "README.md",
  "ARCHITECTURE.md",
  "CONTRIBUTING.md",
  "CHANGELOG.md",
  ...readdirSync(join(repositoryRoot, "docs"), { recursive: true }).map((name) => `docs/${name}`),
].filter((page) => page.endsWith(".md"));
const read = (page) => readFileSync(join(repositoryRoot, page), "utf8");

/** They never end, or each has a test of its own that runs it as it is written. */
const TESTED_ELSEWHERE = /^pawl (demo|optimize|ui$)/;

/** These need what only a longer history or another program would give. They must say just that. */
const REFUSALS = [
  [/--prove try-empty/, /does not name one step/],
  [/^pawl skill .*--undo/, /to undo/],
  [/^pawl worker/, /needs a Temporal server/],
  [/^pawl schedule/, /scheduler/],
  [/^pawl goal .*(--pr\b|--issue|--label|\/issues\/)/, /needs GitHub's `gh`/],
];

/** These speak of a run that has been made. */
const ABOUT_A_RUN = ["docs/ui.md", "docs/apply.md", "docs/runs.md"];

function commandsOf(page) {
  const blocks = [...read(page).matchAll(/```sh\n(.*?)```/gs)].flatMap(([, block]) => block.split("\n"));
  return blocks
    .map((line) => line.trim())
    .filter((line) => /^(\w+=\$\()?pawl /.test(line) && !TESTED_ELSEWHERE.test(line.replace(/ +#.*/, "")));
}

/** A project with every file that the docs' commands name. */
function exampleProject() {
  const project = inProcess(createSandbox());
  project.write(
    { pawl: `#!/bin/sh\nexec node "${pawlProgram}" "$@"\n`, npm: "#!/bin/sh\necho ready\n" },
    join(project.root, "stand-ins"),
  );
  project.env.PATH = `${join(project.root, "stand-ins")}:${project.env.PATH}`;
  cpSync(join(repositoryRoot, "examples"), join(project.project, "examples"), { recursive: true });
  const agents = { any: actingAgent(project, "any", new URL("agent.mjs", import.meta.url), project.root) };
  project.commit({
    "pawl.yaml": JSON.stringify({ agent: "any", agents }),
    "package.json": '{ "scripts": { "test": "true" } }',
    "PRD.md": "- [x] One\n- [x] Two\n- [ ] Three\n- [x] Four\n- [x] Five\n",
    "voice.md": "Plain.\n",
    "cli.js": 'console.log("Usage: cli NAME");\n',
    ".claude/skills/release-notes/SKILL.md": "---\nname: release-notes\ndescription: Writes notes.\n---\nBe brief.\n",
    ".claude/skills/release-notes/evals/evals.json": '[{ "prompt": "Write.", "check": "true" }]',
  });
  project.write({ "docs/post.md": "A post.\n" });
  return project;
}

/** README's commands, and those that need a shell or the built package, are typed into bash. */
const needsBash = (page, commands) =>
  page === "README.md" || commands.some((command) => /[$|<>]|--detach|--html|^pawl run /.test(command));

async function typeIntoBash(project, commands) {
  const script = commands.map((command) => `{ ${command}\n} 2>&1; printf '\\0%s\\0' $?`).join("\n");
  const { stdout } = await execa("bash", ["-c", script], { cwd: project.project, env: project.env, extendEnv: false });
  const fields = stdout.split("\0");
  return commands.map((_, index) => ({ output: fields[2 * index], exitCode: Number(fields[2 * index + 1]) }));
}

async function runInProcess(project, commands) {
  const results = [];
  for (const command of commands) {
    const [, ...args] = shellWords(command).filter((word) => !word.comment);
    const { stdout, stderr, exitCode } = await project.command(args);
    results.push({ output: `${stdout}\n${stderr}`, exitCode });
  }
  return results;
}

test.each(PAGES.filter((page) => commandsOf(page).length > 0))("the commands of %s run", async (page) => {
  const commands = [...(ABOUT_A_RUN.includes(page) ? ['pawl goal "add a file"'] : []), ...commandsOf(page)];
  const results = await (needsBash(page, commands) ? typeIntoBash : runInProcess)(exampleProject(), commands);

  for (const [index, command] of commands.entries()) {
    const { output, exitCode } = results[index];
    const refusal = REFUSALS.find(([pattern]) => pattern.test(command))?.[1];
    if (refusal) expect(output, command).toMatch(refusal);
    else expect(exitCode, `${command}\n${output}`).toBe(0);
  }
});

test("every example of a config is one, to pawl and to an editor", () => {
  const fitsSchema = new Ajv().compile(JSON.parse(read("pawl.schema.json")));
  const blocks = PAGES.flatMap((page) => read(page).match(/(?<=```yaml\n).*?(?=```)/gs) ?? []);
  const configs = blocks.map((block) => parse(block)).filter((value) => !("criteria" in value || "tasks" in value));
  expect(configs.length).toBeGreaterThan(5);
  expect(configs.filter((config) => !fitsSchema(config) || !configSchema.safeParse(config).success)).toEqual([]);
});

test("every link leads to a file and a heading that exist", () => {
  const anchorsOf = (page) =>
    (read(page).match(/^#+ .*/gm) ?? []).map((heading) =>
      heading
        .replace(/^#+ /, "")
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      const isSound = existsSync(join(repositoryRoot, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return isSound ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test.each(LOOPS.map(({ name }) => name))("the page of %s has the order of every loop's page", (name) => {
  const [opening, ...sections] = read(`docs/${name}.md`).split(/^## /m);
  expect(opening).toMatch(new RegExp(`^# pawl ${name}\n\n\\w.*\n\n\`\`\`sh\npawl ${name} `, "s"));
  expect(sections[0]).toMatch(/^Cost\n/);
  expect(sections.at(-1)).toMatch(new RegExp(`^Reference\n+<!-- generated:${name} -->`));
});

test("every page can be found from the README or from CONTRIBUTING", () => {
  const indexOf = (page) => read(page.includes("contributing") ? "CONTRIBUTING.md" : "README.md");
  expect(PAGES.filter((page) => page.startsWith("docs/") && !indexOf(page).includes(`](${page})`))).toEqual([]);
});

test("each figure in the README is one that the benchmark's page gives", () => {
  const numbersOf = (text) => text.match(/\d+(\.\d+)?%?/g);
  const figures = numbersOf(/^## Figures.*?^##/ms.exec(read("README.md"))[0]);
  expect(numbersOf(read("docs/performance.md"))).toEqual(expect.arrayContaining(figures));
});
