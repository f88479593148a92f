import { join } from "node:path";
import { Builder, type Outcome, Ratchet, type Run, type Task } from "../../api.ts";
import type { Check } from "../../checks/check.ts";
import { describeFailure } from "../../checks/describe.ts";
import { detectTestCommands } from "../../checks/detect.ts";
import { isTestFile } from "../../checks/guard/patterns.ts";
import { fillTemplate } from "../../system/template.ts";
import { pathInProject } from "../../workspace/project.ts";
import brief from "./setup.md";
import type { Site } from "./site.ts";

const OBJECTIVE = "Set up the project's checks";
const TRIES = 2;
const NONE_FOUND = "pawl found no command that runs tests.";

/** Has a builder give the project its checks, and freezes them. Resolves to an outcome only if the run cannot go on. */
export async function setUpChecks(site: Site): Promise<Outcome | undefined> {
  const { run, trunk, rounds, file, background } = site;
  const draft = trunk.tip.fork("setup");
  const builder = new Builder(run, draft);
  const context = fillTemplate(brief, { file, background });
  let missing: string[] = [];

  for (let attempt = 1; ; attempt++) {
    const { number } = rounds.start(OBJECTIVE);
    const key = `round/${number}/setup`;
    const impasse = await builder.build(number, { objective: OBJECTIVE, context, missing });
    const checked = await withChecks(run, key, draft);
    if (typeof checked !== "string") {
      await trunk.tip.moveTo(`${key}/trunk`, checked);
      await trunk.branch.moveTo(`${key}/branch`, checked);
      run.tell(
        key,
        "good",
        `The checks are set up, and frozen: ${checked.rules.checks.map(({ command }) => command).join(", ")}`,
      );
      site.publication.update();
      return undefined;
    }
    run.tell(key, "bad", checked);
    missing = [checked];
    if (attempt < TRIES && !impasse) continue;
    if (checked === NONE_FOUND) {
      // As with a task file for documents, which has nothing to run.
      run.tell(`${key}/none`, "warning", "Going on without checks: the scorer alone decides.");
      return undefined;
    }
    const hint = "Name a check with --check.";
    if (!run.listen(key))
      return impasse ?? { status: "stalled", reason: `No checks could be set up. ${checked}`, hint };
  }
}

/** The draft under the checks that its files suggest, if they pass and are able to fail. Otherwise what is wrong. */
async function withChecks(run: Run, key: string, { checkpoint, rules }: Ratchet): Promise<Ratchet | string> {
  const checks = await run.step(`${key}/detect`, detectTask, checkpoint.commit);
  if (checks.length === 0) return NONE_FOUND;
  const checked = await Ratchet.draftAt(run, key.replaceAll("/", "-"), { ...rules, checks }, checkpoint);
  if (typeof checked === "string") return `The dependencies could not be installed: ${checked}`;
  const [failing] = checked.failing();
  if (failing) return `\`${failing.command}\` fails: ${describeFailure(failing, 500)}`;
  if (checked.results.some(({ report }) => report)) return checked;

  const spoiled = await run.step(`${key}/spoil`, spoilTask, {
    commit: checkpoint.commit,
    scripts: checked.measure.reach.files,
  });
  const { broke } = await checked.recheck(`${key}/probe`, spoiled);
  return broke.length > 0 ? checked : `\`${checks[0]?.command}\` cannot fail: it passes with every test file broken.`;
}

const detectTask: Task<string, Check[]> = {
  name: "detect-checks",
  run: (commit, { workspace, project }) =>
    workspace.borrow("reader", commit, async (worktree) => {
      await worktree.lendUnsupplied(commit);
      const folder = pathInProject(project, project.home);
      return detectTestCommands(join(worktree.root, folder)).map((command) => ({ command, folder }));
    }),
};

/** A commit in which no test can pass, in any language. */
const spoilTask: Task<{ commit: string; scripts: string[] }, string> = {
  name: "spoil-tests",
  async run({ commit, scripts }, { workspace: { history } }) {
    const { id } = await history.store(") pawl has broken this file, to see a check fail (\n", "100644");
    const tests = [...(await history.files(commit))].filter(([path]) => isTestFile(path) || scripts.includes(path));
    const edits = tests.map(([path, { mode }]) => ({ path, entry: { mode, id } }));
    return (await history.commit(await history.editedTree(commit, edits), commit, "Break the tests")).commit;
  },
};
