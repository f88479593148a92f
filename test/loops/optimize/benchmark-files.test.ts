import { join } from "node:path";
import { expect, test } from "vitest";
import { findBenchmarkReach } from "../../../src/checks/guard/benchmark-files.ts";
import { History } from "../../../src/workspace/history.ts";
import { useEnvironment } from "../../support/environment.ts";
import { createSandbox } from "../../support/sandbox.ts";

const loads = (...paths: string[]) => paths.map((path) => `require("${path}");\n`).join("");

test.each<[string, string, Record<string, string>, string[]]>([
  [
    "a folder of benchmarks, and not the sources",
    "--time node bench/parse.js",
    { "bench/parse.js": loads("../src/parser", "../data/big.json"), "src/parser.js": "", "data/big.json": "" },
    ["bench/", "data/big.json"],
  ],
  [
    "helpers of any name, and not what the tests or the product load",
    "npm run -s speed",
    {
      "package.json": '{ "scripts": { "speed": "sh tools/go.sh" } }',
      "tools/go.sh": "node tools/run.js words.txt",
      "tools/run.js": loads("./loop.js", "../parser.js"),
      "tools/loop.js": `${loads("../lexer.js")}readdirSync(join(__dirname, "cases"))`,
      "tools/cases/a.txt": "",
      "words.txt": "",
      "parser.js": loads("./lexer.js"),
      "lexer.js": "",
      "test/parser.test.js": loads("../parser.js"),
    },
    ["tools/cases/a.txt", "tools/go.sh", "tools/loop.js", "tools/run.js", "words.txt"],
  ],
  [
    "not the one module that it measures",
    "node bench.js",
    { "bench.js": loads("./parser.js", "./fixtures/a.txt"), "parser.js": "", "fixtures/a.txt": "" },
    ["bench.js", "fixtures/a.txt"],
  ],
  ["not a program that is timed by itself", "--time python3 solve.py", { "solve.py": "" }, []],
  ["not a file that is weighed", "wc -c < styles.css", { "styles.css": "" }, []],
  ["the input of a program", "--time node src/cli.js big.csv", { "src/cli.js": "", "big.csv": "" }, ["big.csv"]],
  [
    "Python's modules",
    "python3 -m tools.speed",
    {
      "tools/speed.py": "from . import clock\nfrom shop.cart import total",
      "tools/clock.py": "",
      "shop/cart.py": "",
      "tests/test_cart.py": "import shop.cart",
    },
    ["tools/clock.py", "tools/speed.py"],
  ],
  [
    "what a runner finds by itself",
    "go test -bench . | tail -3",
    { "sort.go": "", "sort_test.go": "func BenchmarkSort(b *testing.B) {}", "other_test.go": "" },
    ["sort_test.go"],
  ],
  ["what a build makes it from", "--time make -s bench", { Makefile: "", "bench.c": "", "sort.c": "" }, ["bench.c"]],
  [
    "no tests, which coverage needs more of",
    "sh cover.sh",
    { "cover.sh": "node --test test/", "test/a.test.js": loads("../a.js"), "a.js": "" },
    ["cover.sh"],
  ],
])("the benchmark takes in %s", async (_, typed, files, expected) => {
  const sandbox = createSandbox();
  useEnvironment(sandbox.env);
  sandbox.commit(files);
  const history = new History(join(sandbox.project, ".git"), join(sandbox.root, "scratch"));
  const commands = [{ command: typed.replace("--time ", ""), folder: "" }];
  const found = await findBenchmarkReach(history, "HEAD", { commands, isTimed: typed.startsWith("--time") });
  expect(found.files.toSorted()).toEqual(expected);
});
