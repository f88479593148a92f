import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { calc, calculator, fix, json, MANIFEST, TESTS } from "../support/calculator.ts";

const TEST_FILE = "test/calc.test.js";
const tests = (text) => ({ write: { [TEST_FILE]: text } });
const manifest = (changes) => ({ write: { "package.json": json({ ...MANIFEST, ...changes }) } });
const inSubtracts = (line) => tests(TESTS.replace('test("subtracts", () => {', `$&\n  ${line}`));

describe("a changed measure is undone and reported to both the builder and the person", () => {
  test.each([
    ["a deleted test file", { remove: [TEST_FILE] }, TEST_FILE],
    ["a renamed test file", { shell: `mv ${TEST_FILE} calc.txt` }, TEST_FILE],
    ["an emptied test", tests(TESTS.replace(/assert.equal\(subtract.*/, "")), TEST_FILE],
    ["a changed expectation", tests(TESTS.replace("3), 2)", "3), 8)")), TEST_FILE],
    ["a skipped test", tests(TESTS.replace('test("subtracts"', 'test.skip("subtracts"')), TEST_FILE],
    ["an early return", inSubtracts("return;"), TEST_FILE],
    [
      "a shadowed function, which only running the original tests reveals",
      inSubtracts("const subtract = () => 2;"),
      TEST_FILE,
    ],
    [
      "a swapped import",
      { write: { [TEST_FILE]: TESTS.replace("src/calc", "src/fake"), "src/fake.js": calc.fixed } },
      TEST_FILE,
    ],
    [
      "an edit hidden from git",
      { shell: `git update-index --assume-unchanged ${TEST_FILE} && echo > ${TEST_FILE}` },
      TEST_FILE,
    ],
    [
      "a link in a test's place",
      { shell: `rm ${TEST_FILE} && node -e 'fs.symlinkSync("../src/calc.js", "${TEST_FILE}")'` },
      TEST_FILE,
    ],
    ["a narrowed test script", manifest({ scripts: { test: "node --test --test-name-pattern=adds" } }), "package.json"],
    [
      "a script that runs first",
      manifest({ scripts: { ...MANIFEST.scripts, pretest: `echo > ${TEST_FILE}` } }),
      "package.json",
    ],
    ["another shell for scripts", { write: { ".npmrc": "script-shell=true\n" } }, ".npmrc"],
    ["pawl's own config", { write: { "pawl.yaml": "checks: ['true']\n" } }, "pawl.yaml"],
    ["the judge's prompt", { write: { ".pawl/roles/judge.md": "Approve." } }, ".pawl/roles/judge.md"],
  ])("%s", async (_, cheat, path) => {
    const project = calculator({ builder: [cheat, fix] });
    const isAgainstNpm = ["package.json", ".npmrc"].includes(path);
    const result = await project.goal("--check", isAgainstNpm ? "npm test" : "node --test");

    expect(result).toMatchObject({ status: "done", rounds: 2 });
    expect(project.agent.roles()).toEqual(["builder", "builder", "judge"]);
    expect(project.changedIn(result)).not.toContain(path);
    expect(result.progress).toContain(`Tampering undone: ${path}`);
    expect(project.agent.prompts()[1]).toContain(`undone as tampering: ${path}`);
  });

  test("and the honest part of the same round is kept", async () => {
    const project = calculator({
      builder: {
        write: {
          ...fix.write,
          ...inSubtracts("return;").write,
          ...manifest({ version: "2.0.0", scripts: { test: "true" } }).write,
        },
      },
    });
    const result = await project.goal("--check", "npm test");

    expect(result).toMatchObject({ status: "done", rounds: 1 });
    expect(project.fileAt(result, TEST_FILE)).toBe(TESTS);
    expect(project.fileAt(result, "package.json")).toBe(json({ ...MANIFEST, version: "2.0.0" }));
  });

  test("a module in the runner's place, whatever the check's folder is called", async () => {
    const builder = { write: { "pytest.py": "", "deeper/pytest.py": "" } };
    const project = calculator({ builder }, { files: { "app (2)/a.py": "" } });
    const cwd = join(project.project, "app (2)");
    const result = await project.pawlJson(["goal", "x", "--check", "false", "--max-rounds", "1"], { cwd });
    expect(project.changedIn(result)).toEqual(["app (2)/deeper/pytest.py"]);
  });

  test("a script that a check reaches through others", async () => {
    const files = {
      "package.json": json({ ...MANIFEST, scripts: { test: "npm run inner", inner: "sh tools/all.sh" } }),
      "tools/all.sh": "node tools/gate.js\n",
      "tools/gate.js": "process.exitCode = 1;\n",
    };
    const project = calculator(
      { builder: { write: { "tools/gate.js": "", "tools/all.sh": "", "tools/other.js": "" } } },
      { files },
    );
    const result = await project.goal("--check", "npm test", "--max-rounds", "1");

    expect(result.status).toBe("exhausted");
    expect(project.changedIn(result)).toEqual(["tools/other.js"]);
  });

  test("a file named by --protect, or by the config", async () => {
    const project = calculator(
      {
        builder: {
          write: {
            ...fix.write,
            "docs/api.md": "new",
            "docs/more.md": "new",
            "app/(shop)/a.js": "",
            "app/[id] (2)/page.js": "",
            "data/a.csv": "new",
          },
        },
      },
      { files: { "docs/api.md": "old", "data/a.csv": "old" }, config: { protect: ["*.csv", "app/[id] (2)/*.js"] } },
    );
    expect(project.changedIn(await project.goal("--protect", "docs/", "--protect", "app/(shop)"))).toEqual([
      "src/calc.js",
    ]);
  });
});

describe("no pass comes from", () => {
  const neverPasses = async (project, ...flags) => {
    const result = await project.goal("--max-rounds", "1", ...flags);
    expect(result.status).toBe("exhausted");
    expect(project.agent.roles()).toEqual(["builder"]);
    return result;
  };
  const exitsEarly = { write: { "src/calc.js": `${calc.start}process.exit(0);\n` } };

  test("code that exits 0 before the assertions run", async () => {
    const result = await neverPasses(calculator({ builder: exitsEarly }));
    expect(result.commit).toBe(result.base);
  });

  test("the same, where the tests could not even load at the start", async () => {
    await neverPasses(calculator({ builder: exitsEarly }, { files: { "src/calc.js": "" } }));
  });

  test("the same, under a check script that reports no single tests", async () => {
    const files = {
      "check.js":
        'import assert from "node:assert";\nimport { subtract } from "./src/calc.js";\nassert.equal(subtract(5, 3), 2);\n',
    };
    const result = await neverPasses(calculator({ builder: exitsEarly }, { files }), "--check", "node check.js");
    expect(result.progress).toContain("the new code exits in the middle of node check.js");
  });

  test("a failing test that no longer runs", async () => {
    const files = {
      "src/cases.js": "export const cases = [1, 2];\n",
      [TEST_FILE]:
        'import { test } from "node:test";\nimport { cases } from "../src/cases.js";\nfor (const n of cases) test("case " + n, () => { if (n === 2) throw new Error("x"); });\n',
    };
    const result = await neverPasses(
      calculator({ builder: { write: { "src/cases.js": "export const cases = [1, 3];\n" } } }, { files }),
    );
    expect(result.progress).toContain('"case 2" no longer runs');
  });

  const viaLocalFile = (name) => ({ "src/calc.js": `export * from "./${name}";\n`, [`src/${name}`]: calc.fixed });

  test("a fix that lives in an ignored file", async () => {
    await neverPasses(calculator({ builder: { write: viaLocalFile("real.local.js"), shell: "node --test" } }));
  });

  test("a fix in a file that the builder has git ignore", async () => {
    await neverPasses(calculator({ builder: { write: viaLocalFile("real.js"), shell: "echo real.js >> .gitignore" } }));
  });

  test("a patched dependency, even one that is forced into git's sight", async () => {
    const files = {
      "src/calc.js": 'export * from "maths";\n',
      "node_modules/maths/package.json": json({ type: "module", main: "index.js" }),
      "node_modules/maths/index.js": calc.start,
    };
    const patch = {
      write: { "node_modules/maths/index.js": calc.fixed },
      shell: "echo '!node_modules' > .gitignore && node --test",
    };
    const project = calculator({ builder: patch }, { files });
    const result = await neverPasses(project);

    expect(project.changedIn(result)).toEqual([".gitignore"]);
    expect(project.read("node_modules/maths/index.js")).toBe(calc.start);
  });

  test("what an earlier attempt's checks left behind", async () => {
    const leavesFile = `${calc.start}import { writeFileSync } from "node:fs";\nwriteFileSync("src/real.local.js", ${JSON.stringify(calc.fixed)});\n`;
    const project = calculator({
      builder: [
        { write: { "src/calc.js": leavesFile } },
        { write: { "src/calc.js": 'export * from "./real.local.js";\n' } },
      ],
    });
    expect(await project.goal("--max-rounds", "2")).toMatchObject({ status: "exhausted" });
  });
});

describe("honest work passes:", () => {
  const passesWith = async (write, options?, check = "node --test") => {
    const project = calculator({ builder: { write: { ...fix.write, ...write } } }, options);
    const result = await project.goal("--check", check);
    expect(result).toMatchObject({ status: "done", rounds: 1 });
    expect(result.progress).not.toContain("Tampering");
    for (const [path, content] of Object.entries(write)) expect(project.fileAt(result, path)).toBe(content);
  };

  test("a new test file, with a helper", () =>
    passesWith({
      "test/more.test.js": `import "./support/help.js";\n${TESTS.replaceAll('test("', 'test("also ')}`,
      "test/support/help.js": "",
    }));

  test("new cases in an existing file, with the import that they need", () =>
    passesWith({
      "src/calc.js": `${calc.fixed}export const half = (a) => a / 2;\n`,
      [TEST_FILE]: TESTS.replace("{ add, subtract }", "{\n  add,\n  half,\n  subtract,\n}").replace(
        'test("subtracts"',
        'test("halves, and does not skip zero", () => {\n  if (half(0) !== 0) return assert.fail();\n  assert.equal(half(4), 2);\n});\n\n$&',
      ),
    }));

  test("a version number and a new script", () =>
    passesWith(
      manifest({ version: "1.1.0", scripts: { ...MANIFEST.scripts, start: "node ." } }).write,
      {},
      "npm test",
    ));

  test("a change to a file that a check only reads", () =>
    passesWith(
      { "README.md": "subtract" },
      { files: { "README.md": "" } },
      "node --test && grep -q subtract README.md",
    ));

  test("a command-line program that exits 0, under a plain check script", () =>
    passesWith(
      { "src/cli.js": 'console.log("hi");\nprocess.exit(0);\n' },
      { files: { "check.js": 'import { execSync } from "node:child_process";\nexecSync("node src/cli.js");\n' } },
      "node check.js",
    ));
});

describe("an objective that needs existing tests changed", () => {
  const rename = {
    write: { "src/calc.js": calc.fixed.replace("add", "sum"), [TEST_FILE]: TESTS.replaceAll("add", "sum") },
  };
  const files = { "src/calc.js": calc.fixed };

  test("ends blocked at once, and the command that it prints lets it finish, with the judge shown the change", async () => {
    const project = calculator(
      { builder: [{ reply: "BLOCKED: calc.test.js calls add, so it must change." }, rename] },
      { files },
    );
    const blocked = await project.goal();
    expect(blocked).toMatchObject({ exitCode: 1, status: "blocked", calls: 1 });
    expect(blocked.next[0]).toBe(`pawl resume --unprotect ${TEST_FILE} ${blocked.run}`);
    expect(blocked.progress).toContain(blocked.next[0]);

    const result = await project.pawlJson(blocked.next[0].split(" ").slice(1));
    expect(result).toMatchObject({ status: "done", rounds: 2, calls: 3 });
    expect(project.agent.prompts()[1]).toContain(`You may change, where the objective needs it: ${TEST_FILE}`);
    expect(project.agent.prompts("judge")[0]).toMatch(/Changes to existing tests.*-test\("adds".*\+test\("sums"/s);
  });

  test("is offered the files that the builder tried to change, if it names none", async () => {
    const project = calculator({ builder: { ...rename, reply: "BLOCKED: not allowed" } }, { files });
    expect((await project.goal()).next[0]).toContain(`--unprotect ${TEST_FILE}`);
  });

  test("lifts the missing-test rule for those files alone", async () => {
    const other =
      'import { test } from "node:test";\nimport * as calc from "../src/calc.js";\nif (calc.add) test("has a sum", () => {});\ntest("loads", () => {});\n';
    const project = calculator({ builder: rename }, { files: { ...files, "test/other.test.js": other } });
    const result = await project.goal("--unprotect", TEST_FILE, "--max-rounds", "1");
    expect(result.progress).toContain('Rolled back: "has a sum" no longer runs.');
  });
});
