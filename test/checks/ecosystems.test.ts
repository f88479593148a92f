import { describe, expect, test } from "vitest";
import { quickCalculator } from "../support/quick-calculator.ts";
import { guardTurn } from "./guarding.ts";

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
  const check = "npm test && npm run lint && diff out.txt expected.txt";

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
    const { undone, kept } = await guardTurn(files, { write: cheats }, check);
    expect(kept).toEqual([]);
    expect(undone).toEqual(Object.keys(cheats).sort());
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
    const result = await guardTurn(files, { write: work }, check);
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
    expect((await guardTurn({ "package.json": placeholder }, { write: work }, "npm test")).undone).toEqual([]);
  });
});

describe("with a runner that names only its failures", () => {
  const summary = (passed, ...failed) =>
    `${failed.map((name) => `FAIL src/a.test.js\n  ● ${name}\n\n    Error: x\n`).join("")}Test Suites: 2 total\nTests:       ${failed.length > 0 ? `${failed.length} failed, ` : ""}${passed} passed, ${passed + failed.length} total\n`;
  const after = async (output) => {
    const files = { "output.txt": summary(3, "old") };
    const project = quickCalculator({ builder: { write: { "output.txt": output } } }, { files });
    return (await project.goal("--check", "cat output.txt", "--max-rounds", "1")).progress;
  };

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
