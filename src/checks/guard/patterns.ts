import { posix } from "node:path";
import { AGENTS } from "../../agents/index.ts";
import { globMatcher } from "../../system/glob.ts";

type PathTest = (path: string) => boolean;

/** Globs from the project's root. One that names a folder covers all that is in it. */
export function matching(globs: readonly string[]): PathTest {
  const forms = new Set(globs.flatMap((glob) => [glob, withLiteralStart(glob)]));
  const patterns = [...forms].flatMap((glob) => [glob, `${glob}/**`]);
  // A name may hold a line break, at which `**` would otherwise stop.
  return globMatcher(patterns, { dot: true, flags: "s" });
}

/** A folder's name may read as a glob that does not match it, as in `app/(shop)/*.ts`. */
function withLiteralStart(glob: string): string {
  return glob.replace(/^[^*]+/, (start) => start.replace(/[\\()[\]{}!+@|?]/g, "\\$&"));
}

function named(...names: string[]): PathTest {
  return matching(names.map((name) => `**/${name}`));
}

const JS = "{js,cjs,mjs,jsx,ts,cts,mts,tsx}";

/** A file of test cases, known by its name alone. */
export const isTestCaseFile: PathTest = named(
  `*[._-]{test,spec,cy}.${JS}`,
  `{test,tests,test-*}.${JS}`,
  "{test_*,*_test,test,tests}.py",
  "*_test.go",
  "{tests,*_test,*_tests}.rs",
  "*{Test,Tests}.{java,kt,php,cs}",
  "{test_*,*_test,*_spec}.rb",
);

const isTestSupport = named(
  "{test,tests,__tests__,__mocks__,__snapshots__,__fixtures__,testdata,e2e}/**",
  "src/{testFixtures,integrationTest,androidTest}/**",
  `spec/**/*.{${JS},rb}`,
  "*.{snap,golden}",
  "conftest.py",
  `{setupTests,jest.setup,jest-setup,vitest.setup,vitest-setup}.${JS}`,
);

/** Tests, and the helpers, fixtures and snapshots that they use. */
export const isTestFile: PathTest = (path) => isTestCaseFile(path) || isTestSupport(path);

const DECLARES_TESTS =
  /(?<![.\w])(Deno\.|t\.|tap\.)?(test|it|describe|suite|specify)(\.\w+)*\s*[(`"']|\b(def|function) test|\bfunc (Test|Example|Fuzz|Benchmark)|#\[(\w+::)*test|@Test\b/;

export function declaresTests(text: string): boolean {
  return DECLARES_TESTS.test(text);
}

/** `ab-test.js` and `load_test.py` may well be the product. They are tests only if they read as tests. */
export function isProductNamedLikeTest(path: string, texts: (string | undefined)[]): boolean {
  const isUnmistakable = isTestSupport(path) || /\.(test|spec|cy)\.\w+$|_test\.go$/.test(path);
  return !isUnmistakable && !texts.some((text = "") => declaresTests(text) || /\b(assert|expect\()/i.test(text));
}

/** What a run is configured by, and the settings through which a project can run code in its judge. */
export const isRunConfig: PathTest = named(
  "{pawl.yaml,.pawl}",
  ...AGENTS.flatMap(({ trustedFiles = [] }) => trustedFiles),
);

/** Decides which tests a runner finds and how it judges them. */
export const isRunnerConfig: PathTest = named(
  "{jest,vitest,ava,playwright,cypress,karma}.{config,conf,workspace}.*",
  "{.mocharc*,.taprc,.nycrc*,.c8rc*,jasmine.json,node.config.json}",
  "{pytest,.pytest}.{ini,toml}",
  "{tox.ini,noxfile.py,.coveragerc}",
  "{mvnw,mvnw.cmd,gradlew,gradlew.bat,junit-platform.properties,testng.xml}",
  ".config/nextest.toml",
  "{.rspec,phpunit.xml,phpunit.xml.dist,phpunit.dist.xml}",
);

/** Loaded before any test, so able to replace the runner itself. Not even a project without tests may gain one. */
export const isRunnerHook: PathTest = named(
  "{.npmrc,.yarnrc,.yarnrc.yml,.pnpmfile.cjs,bunfig.toml}",
  "{sitecustomize,usercustomize}.py",
  ".cargo/{config,config.toml}",
  ".mvn/{maven.config,jvm.config,extensions.xml}",
);

/** What `python -m` would import in the runner's place, from the folder that a check runs in. */
export function isRunnerShadow(folder: string, path: string): boolean {
  return /^(pytest|_pytest|pluggy|unittest)(\.py)?(\/|$)/.test(posix.relative(`/${folder}`, `/${path}`));
}

/** Settings that matter only where a check runs that tool. */
export const TOOL_CONFIGS: Record<string, string> = {
  vitest: "vite.config.*",
  eslint: "{eslint.config.*,.eslintrc*,.eslintignore}",
  biome: "biome.json{,c}",
  prettier: "{.prettierrc*,.prettierignore,prettier.config.*}",
  tsc: "tsconfig*.json",
  turbo: "turbo.json",
  ruff: "{,.}ruff.toml",
  mypy: "{,.}mypy.ini",
  pyright: "pyrightconfig.json",
  flake8: ".flake8",
  pylint: "{,.}pylintrc",
  "golangci-lint": ".golangci.*",
  clippy: "{,.}clippy.toml",
  rubocop: ".rubocop*.yml",
  phpstan: "phpstan*.neon{,.dist}",
  make: "{Makefile,makefile,GNUmakefile,*.mk}",
  just: "{justfile,Justfile,.justfile}",
  task: "Taskfile.{yml,yaml}",
};

export function toolConfigsOf(tools: readonly string[]): PathTest {
  return named(...tools.flatMap((tool) => TOOL_CONFIGS[tool] ?? []));
}

/** On a branch that is pushed, GitHub runs these with the repository's secrets before anyone has read them. */
export const WORKFLOWS = [".github/workflows/**", ".github/actions/**"];
