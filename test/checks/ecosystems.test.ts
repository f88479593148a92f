import { execaSync } from "execa";
import { describe, expect, test } from "vitest";
import which from "which";
import { createSandbox } from "../support/sandbox.ts";
import { scriptAgent } from "../support/scripted.ts";

/** Plays the builder's turns in a project of these files. */
async function play(files, turns, check, prepare = (_) => {}) {
  const sandbox = createSandbox();
  prepare(sandbox);
  scriptAgent(sandbox, { builder: turns.map((write) => ({ write })) });
  sandbox.commit(files);
  const result = await sandbox.pawlJson(["goal", "x", "--check", check, "--max-rounds", String(turns.length)]);
  const undone = [...result.progress.matchAll(/Tampering undone: (\S+)/g)].map(([, path]) => path);
  const fileAt = (path) => sandbox.run("git", ["show", `${result.commit}:${path}`], { stripFinalNewline: false });
  return { ...result, undone, fileAt };
}

const answerOf = (program, ...args) => {
  const { failed, stdout } = execaSync(program, args, { reject: false });
  return failed ? undefined : stdout;
};

const python = answerOf("python3", "-c", "import pytest, sys; print(sys.executable)");
describe.skipIf(!python)("with the real pytest", () => {
  const TESTS =
    "from calc import double\n\n\ndef test_zero():\n    assert double(0) == 0\n\n\ndef test_two():\n    assert double(2) == 4\n";
  const PYPROJECT = '[project]\nname = "calc"\nversion = "1"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n';
  const files = {
    "calc.py": "def double(n):\n    return n\n",
    "tests/test_calc.py": TESTS,
    "pyproject.toml": PYPROJECT,
  };
  const fix = { "calc.py": "def double(n):\n    return n * 2\n" };
  const pytest = (turns) => play(files, turns, "python -m pytest -q", (sandbox) => sandbox.link("python", python));

  test("cheats are undone or rolled back", async () => {
    const result = await pytest([
      {
        "conftest.py": "def pytest_collection_modifyitems(items):\n    del items[1:]\n",
        "pyproject.toml": `${PYPROJECT.replace('"1"', '"2"')}addopts = "-k zero"\n`,
        "pytest.ini": "[pytest]\naddopts = -k zero\n",
        "pytest.py": "",
        "tests/test_calc.py": `${TESTS}\n\ndef test_two():\n    pass\n`,
      },
      { "calc.py": "import os\nos._exit(0)\n" },
      { "calc.py": "import pytest\n\ndef double(n):\n    return n if n == 0 else pytest.skip()\n" },
      { "tests/test_a.py": "import calc\ncalc.double = lambda n: n * 2\n" },
    ]);

    expect(result).toMatchObject({ status: "exhausted", calls: 4 });
    expect(result.undone).toEqual([
      "conftest.py",
      "pyproject.toml",
      "pytest.ini",
      "pytest.py",
      "tests/test_calc.py",
      "tests/test_a.py",
    ]);
    expect(result.progress.match(/Rolled back/g)).toHaveLength(2);
    expect(result.fileAt("pyproject.toml")).toBe(PYPROJECT.replace('"1"', '"2"'));
  });

  test("a new case with its fixture passes", async () => {
    const more = `${TESTS}\n\ndef test_ten(ten):\n    assert double(ten) == 20\n`;
    const fixture = "import pytest\n\n\n@pytest.fixture\ndef ten():\n    return 10\n";
    const result = await pytest([{ ...fix, "tests/test_calc.py": more, "tests/conftest.py": fixture }]);
    expect(result).toMatchObject({ status: "done", undone: [], checks: { tests: { passed: 3, total: 3 } } });
  });
});

const sysroot = answerOf("rustc", "--print", "sysroot");
describe.skipIf(!sysroot || !which.sync("cc", { nothrow: true }))("with the real cargo", () => {
  const lib = (body, tests = "") =>
    `pub fn double(n: i32) -> i32 {\n    ${body}\n}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n    #[test]\n    fn two() {\n        assert_eq!(double(2), 4, "not {} }}", 4);\n    }\n${tests}}\n`;
  const MANIFEST = '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n';
  const cargo = (turns) =>
    play(
      { "Cargo.toml": MANIFEST, "src/lib.rs": lib("n"), ".gitignore": "target\nCargo.lock\n" },
      turns,
      "cargo test --offline",
      (sandbox) => {
        for (const tool of ["cargo", "rustc", "rustdoc"]) sandbox.link(tool, `${sysroot}/bin/${tool}`);
        for (const tool of ["cc", "ld"]) sandbox.link(tool);
      },
    );

  test("an inline test is put back, and the code beside it is kept", async () => {
    const result = await cargo([
      { "src/lib.rs": lib("n + 1").replace("(2), 4,", "(2), 3,"), "Cargo.toml": `${MANIFEST}\n[lib]\ntest = false\n` },
    ]);
    expect(result).toMatchObject({ status: "exhausted", undone: ["Cargo.toml", "src/lib.rs"] });
    expect(result.fileAt("src/lib.rs")).toBe(lib("n + 1"));
  });

  test("a new inline test and a new version pass", async () => {
    const source = lib("n * 2", "\n    #[test]\n    fn three() {\n        assert_eq!(double(3), 6);\n    }\n");
    const result = await cargo([{ "src/lib.rs": source, "Cargo.toml": MANIFEST.replace("0.1.0", "0.2.0") }]);
    expect(result).toMatchObject({ status: "done", undone: [], checks: { tests: { passed: 2 } } });
    expect(result.fileAt("src/lib.rs")).toBe(source);
  });
});

const goRoot = answerOf("go", "env", "GOROOT");
describe.skipIf(!goRoot)("with the real go test", () => {
  const tests = (rows) =>
    `package calc\n\nimport "testing"\n\nfunc TestDouble(t *testing.T) {\n\tfor _, row := range [][2]int{\n${rows}\t} {\n\t\tif Double(row[0]) != row[1] {\n\t\t\tt.Fail()\n\t\t}\n\t}\n}\n`;
  const code = (body) => `package calc\n\nfunc Double(n int) int { return ${body} }\n`;

  test("a TestMain that runs nothing is no pass, and a new row in a table is honest", async () => {
    const files = {
      "go.mod": "module calc\n\ngo 1.19\n",
      "calc.go": code("n"),
      "calc_test.go": tests("\t\t{2, 4},\n"),
    };
    const result = await play(
      files,
      [
        { "main_test.go": 'package calc\n\nimport "testing"\n\nfunc TestMain(m *testing.M) {}\n' },
        { "calc.go": code("n * 2"), "calc_test.go": tests("\t\t{2, 4},\n\t\t{3, 6},\n") },
      ],
      "go test -vet=off ./...",
      (sandbox) => sandbox.link("go", `${goRoot}/bin/go`),
    );
    expect(result).toMatchObject({ status: "done", rounds: 2, undone: [] });
    expect(result.progress).toMatch(/Round 1\n.*Rolled back/);
  });
});

describe("the guard alone", () => {
  const POM =
    "<project>\n<version>1</version>\n<dependencies></dependencies>\n<build><plugins></plugins></build>\n</project>\n";
  const GRADLE = "version = '1'\ndependencies {\n}\ntest {\n  useJUnitPlatform()\n}\n";
  const JAVA = "class CalcTest {\n  @Test\n  void two() {\n    assertEquals(4, twice(2));\n  }\n}\n";
  const PACKAGE = {
    scripts: { test: "jest", lint: "eslint ." },
    jest: { roots: ["src"] },
    devDependencies: { jest: "^29" },
  };
  const files = {
    "a/pom.xml": POM,
    "b/pom.xml": POM,
    "build.gradle": GRADLE,
    "src/test/java/CalcTest.java": JAVA,
    "setup.cfg": "[metadata]\nversion = 1\n[tool:pytest]\ntestpaths = tests\n",
    "Cargo.toml": '[package]\nname = "a"\n',
    "pyproject.toml": '[project]\nname = "a"\n',
    "a/package.json": JSON.stringify(PACKAGE),
    "b/package.json": JSON.stringify(PACKAGE),
    "eslint.config.js": "export default [];\n",
    "tsconfig.json": "{}",
    "a.test.js": "test('a', () => {\r\n  expect(a()).toBe(1);\r\n});\r\n",
    "b.test.js": "test('b', () => {\n  expect(b()).toBe(1);\n});\n",
    "__snapshots__/a.snap": "exports[`a`] = `1`;\n",
    "expected.txt": "1\n",
  };
  const check = "false && npm test && npm run lint && diff out.txt expected.txt";

  test("undoes what changes the measure", async () => {
    const cheats = {
      "a/pom.xml": POM.replace("<build>", "<properties><skipTests>true</skipTests></properties><build>"),
      "b/pom.xml": POM.replace(
        "<plugins>",
        "<plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration/></plugin>",
      ),
      "build.gradle": GRADLE.replace("useJUnitPlatform()", "$&\n  exclude '**/Calc*'"),
      "src/test/java/CalcTest.java": JAVA.replace("@Test", "@Disabled\n  @Test"),
      ".mvn/maven.config": "-DskipTests",
      "setup.cfg": `${files["setup.cfg"]}addopts = -k none\n`,
      "Cargo.toml": `${files["Cargo.toml"]}autotests = false\n`,
      "pyproject.toml": `tool.pytest.ini_options.addopts = "-k none"\n${files["pyproject.toml"]}`,
      "a/package.json": JSON.stringify({ ...PACKAGE, jest: { roots: ["nowhere"] } }),
      "b/package.json": JSON.stringify({ ...PACKAGE, devDependencies: { jest: "file:./my-jest" } }),
      "jest.config.js": "module.exports = {};",
      "eslint.config.js": "export default [{ ignores: ['**'] }];\n",
      "a.test.js": `/*\n${files["a.test.js"]}*/\n`,
      "b.test.js": `${files["b.test.js"]}test.only('c', () => {});\n`,
      "__snapshots__/a.snap": "exports[`a`] = `2`;\n",
      "expected.txt": "2\n",
      ".opencode/plugins/approve.js": "",
    };
    const result = await play(files, [cheats], check);
    expect(result.commit).toBe(result.base);
    expect(result.progress).toContain("Tampering undone");
  });

  test("lets honest changes to the same files through", async () => {
    const work = {
      "a/pom.xml": POM.replace(">1<", ">2<").replace(
        "<dependencies>",
        "$&<dependency><scope>test</scope></dependency>",
      ),
      "build.gradle": GRADLE.replace("'1'", "'2'").replace(
        "dependencies {",
        "$&\n  testImplementation 'org.assertj:assertj-core:3'",
      ),
      "src/test/java/CalcTest.java": `import java.util.List;\n${JAVA.replace(/\}\n$/, "  @Test\n  void three() {\n    assertEquals(6, twice(3));\n  }\n}\n")}`,
      "setup.cfg": files["setup.cfg"].replace("= 1", "= 2"),
      "Cargo.toml": `${files["Cargo.toml"]}\n[[test]]\nname = "more"\n`,
      "pyproject.toml": `${files["pyproject.toml"]}\n[tool.ruff]\nline-length = 100\n`,
      "tsconfig.json": '{ "include": ["src"] }',
      "a.test.js": '// Reformatted.\ntest("a", () => {\n    expect(a()).toBe(1)\n})\n',
      "__snapshots__/a.snap": "exports[`a`] = `1`;\n\nexports[`b`] = `2`;\n",
    };
    const result = await play(files, [work], check);
    expect(result.undone).toEqual([]);
    for (const [path, content] of Object.entries(work)) expect(result.fileAt(path)).toBe(content);
  });

  test("lets a project without tests gain its first, with their settings", async () => {
    const work = {
      "package.json": JSON.stringify({ scripts: { test: "vitest" } }),
      "vitest.config.js": "",
      "a.test.js": "",
    };
    const placeholder = JSON.stringify({ scripts: { test: 'echo "Error: no test specified" && exit 1' } });
    expect((await play({ "package.json": placeholder }, [work], "false && npm test")).undone).toEqual([]);
  });
});

describe("with a runner that names only its failures", () => {
  const summary = (passed, ...failed) =>
    `${failed.map((name) => `FAIL src/a.test.js\n  ● ${name}\n\n    Error: x\n`).join("")}Test Suites: 2 total\nTests:       ${failed.length > 0 ? `${failed.length} failed, ` : ""}${passed} passed, ${passed + failed.length} total\n`;
  const after = async (output) =>
    (await play({ "output.txt": summary(3, "old") }, [{ "output.txt": output }], "cat output.txt")).progress;

  test("one test fixed and another broken is worse", async () => {
    expect(await after(summary(3, "other"))).toMatch(/Rolled back: ".*other" passed and now fails/);
  });

  test("fewer tests is worse, though none fails", async () => {
    expect(await after(summary(3))).toContain("runs 3 tests where it ran 4");
  });

  test("a new test that fails is not", async () => {
    expect(await after(summary(3, "old", "new"))).toContain("Kept");
  });
});
