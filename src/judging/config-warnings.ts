import which from "which";
import { PawlError, type Ratchet, type Rules, type Run, type Task } from "../api.ts";
import type { CheckResult } from "../checks/check.ts";
import { matching, WORKFLOWS } from "../checks/guard/patterns.ts";
import { programsOf } from "../checks/guard/shell-words.ts";
import { isAllowedToFail } from "../checks/standing.ts";

/** How npm, pnpm, Yarn, Bun and make say that they were asked for something that the project does not define. */
const NO_SUCH_SCRIPT =
  /Missing script: |Command "[^"\n]+" not found|Couldn't find a script named|Script not found|No rule to make target [`'][^'\n]+'\./;

/** What a shell runs without a look at the PATH. */
const BUILT_IN = /^(echo|printf|test|true|false|command|type|read|pwd|kill|alias|hash|time)$/;

const missingProgramTask: Task<string, string | null> = {
  name: "missing-program",
  async run(command, { config }) {
    // A later program, or one named by its path, may be made by what runs before it. So may any by `setup`.
    const [program = ""] = programsOf(command);
    const isPlain = /^\w[\w.+-]*$/.test(program) && !BUILT_IN.test(program) && !/PATH=|\(\s*\)/.test(command);
    return isPlain && !config.setup && !which.sync(program, { nothrow: true }) ? program : null;
  },
};

const unmatchedGlobsTask: Task<{ commit: string; globs: string[] }, string[]> = {
  name: "unmatched-globs",
  async run({ commit, globs }, { workspace }) {
    const paths = [...(await workspace.history.files(commit)).keys()];
    return globs.filter((glob) => {
      const matches = matching([glob]);
      return !paths.some((path) => matches(path));
    });
  },
};

/** The holdout first runs when all has been paid for, and no resume can correct it. */
export async function requireHoldoutProgram(run: Run, { holdout }: Rules): Promise<void> {
  const program = holdout && (await run.step("config/holdout", missingProgramTask, holdout.command));
  if (program) {
    throw new PawlError(
      "usage",
      `The holdout runs a program that does not exist: ${program}`,
      "Correct or install it.",
    );
  }
}

/** Points out, while the person is still there, what is probably mistyped. Each could also be meant. */
export async function warnOfConfig(run: Run, { rules, results }: Ratchet, { testsToCome = false }): Promise<void> {
  const { allowFailing } = rules;
  // Those are protected so that none is added, too.
  const globs = rules.protect.filter((glob) => !WORKFLOWS.includes(glob));
  const unmatched =
    globs.length > 0
      ? await run.step("config/globs", unmatchedGlobsTask, { commit: run.origin.base.commit, globs })
      : [];
  const tests = results.flatMap(({ report }) => report?.tests ?? []);
  const warnings = [
    ...(testsToCome ? [] : results.filter(lacksScript)).map(
      ({ command }) => `\`${command}\` names a script that the project lacks, so the builder will have to write it.`,
    ),
    ...allowFailing
      .filter((name) => !rules.checks.some(({ command }) => command === name))
      .filter((name) => !tests.some((test) => isAllowedToFail(test, [name])))
      .map((name) => `--allow-failing "${name}" fits no test that the checks have named.`),
    ...unmatched.map((glob) => `No file fits the protected ${glob}.`),
  ];
  for (const [index, text] of warnings.entries()) {
    run.tell(`config/${index}`, "warning", text);
  }
}

function lacksScript({ report, excerpt }: CheckResult): boolean {
  return report === null && NO_SUCH_SCRIPT.test(excerpt);
}
