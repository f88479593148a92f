// The projects and the scripted agents behind the output that the guide and the recipes show.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { wayOf } from "../../src/loops/goal/race/lineup.ts";
import { inProcess } from "../support/in-process.ts";
import { createSandbox, repositoryRoot } from "../support/sandbox.ts";
import { actorIn } from "./agent.mjs";

const demoFile = (path) => readFileSync(join(repositoryRoot, "demo", path), "utf8");

/** `roles` has a turn for each call of a role, of which the last repeats. Any other role agrees to everything. */
export function projectFor({ files, roles = {}, program = "exit 1", prepare }) {
  const project = inProcess(createSandbox());
  const agents = { scripted: { type: "command", command: ["sh", "-c", program] } };
  project.write({ ".config/pawl/config.yaml": JSON.stringify({ agent: "scripted", agents }) }, project.home);
  project.commit(files);
  prepare?.(project);
  const calls = {};
  project.cast.scripted = () => (call) => {
    const turns = roles[call.role] ?? [actorIn()];
    calls[call.role] = (calls[call.role] ?? 0) + 1;
    return (turns[calls[call.role] - 1] ?? turns.at(-1))(call);
  };
  return project;
}

const edit =
  (path, before, after) =>
  ({ read, write }) =>
    write(path, read(path).replace(before, after));

const add =
  (path, text) =>
  ({ write }) =>
    write(path, text);

export const GUIDE = {
  files: {
    "package.json": '{ "scripts": { "test": "node --test" } }\n',
    "src/date.mjs": demoFile("goal/project/src/date.mjs"),
    "test/date.test.mjs": demoFile("goal/project/test/date.test.mjs"),
  },
  roles: {
    builder: [
      edit("src/date.mjs", '[day, month, year] = text.split("/")', '[year, month, day] = text.split("-")'),
      edit("src/date.mjs", 'text.split("/")', '(text.includes("-") ? text.split("-").reverse() : text.split("/"))'),
      () => "BLOCKED: Should month 13 throw, or return null?",
      (call) =>
        call.prompt.includes("throw a RangeError")
          ? edit("src/date.mjs", "  return", "  if (month > 12) throw new RangeError(text);\n  return")(call)
          : "BLOCKED: I got no answer.",
    ],
    judge: [
      ({ read }) => {
        const done = read("src/date.mjs").includes("month > 12");
        return { done, missing: done ? [] : ["Month 13 is still accepted."] };
      },
    ],
  },
};

/** The checks are shell scripts, which start sooner than Node. */
const shellProject = (files) => ({ "pawl.yaml": "checks: [sh test.sh]\n", "test.sh": "true\n", ...files });

const scoring = (unmet) => (call) => {
  const reply = actorIn()(call);
  return { ...reply, criteria: reply.criteria.map((one, index) => (index < unmet ? { ...one, met: "no" } : one)) };
};

const FALSE_SIZE = { title: "1 TB is 1,000 GB", severity: "major", file: "backups.md", fix: "Say 1,000 GB." };

/** By their headings in docs/recipes.md. */
export const RECIPES = {
  "Fix a bug, test first": {
    files: shellProject({
      "total.sh": "echo\n",
      "test.sh": 'for t in test/*.sh; do sh "$t" || exit; done\n',
      "test/runs.sh": "sh total.sh\n",
    }),
    roles: {
      "test-writer": [add("test/empty.sh", 'test "$(sh total.sh)" = 0\n')],
      builder: [add("total.sh", "echo 0\n")],
    },
  },
  "Try several ways at a hard problem": {
    files: shellProject({ "total.sh": "echo\n", "test.sh": 'test "$(sh total.sh)" = 0\n' }),
    roles: { builder: [({ prompt, write }) => write("total.sh", `echo ${prompt.includes(wayOf(1, 1)) ? 0 : 1}\n`)] },
  },
  "Make something smaller or faster": {
    files: shellProject({ "page.html": "<h1>Tea</h1>\n<p></p>\n<p></p>\n<p>Boil the water.</p>\n" }),
    roles: {
      builder: [
        (call) => {
          edit("page.html", /<p><\/p>\n/g, "")(call);
          return "IDEA: Drop the empty paragraphs";
        },
      ],
    },
  },
  "Review a document or a branch": {
    files: { "backups.md": demoFile("review/project/backups.md") },
    roles: {
      "critic:facts": [
        () => ({ findings: [{ ...FALSE_SIZE, quote: "which holds 100 GB" }] }),
        () => ({ findings: [] }),
      ],
      builder: [edit("backups.md", "100 GB", "1,000 GB")],
    },
  },
  "Build an app from a task list": {
    files: shellProject({
      "PRD.md": "- [ ] Add a note\n- [ ] Search the notes\n",
    }),
  },
  "Raise an app to a standard": {
    files: shellProject({ "PRD.md": "A notebook.\n" }),
    roles: { scorer: [scoring(1), scoring(0)] },
  },
  "Find out whether a skill helps": {
    files: {
      "skills/slugs/SKILL.md": demoFile("skill/slugs/SKILL.md"),
      "skills/slugs/evals/evals.json": JSON.stringify(
        ["One", "Two", "Three", "Four"].map((title) => ({
          prompt: `Write the slug of "${title}".`,
          check: "test -f slug",
        })),
      ),
    },
    program: '[ -z "$PAWL_SKILL" ] || touch slug; echo Done.',
  },
  "Stop a mistake from recurring": {
    files: {},
    roles: {
      reflector: [
        ({ prompt }) => ({
          corrections: [
            { pattern: /^\{"id":"(\w+)"/m.exec(prompt)[1], rule: "Run `npm run db:start` before `npm run migrate`." },
          ],
        }),
      ],
    },
  },
};
