import { posix } from "node:path";
import type { History } from "../../workspace/history.ts";
import type { Check } from "../check.ts";
import { LoadGraph } from "./load-graph.ts";
import { isTestFile } from "./patterns.ts";
import { findReach, type Reach } from "./reach.ts";
import { SHARED_FILES } from "./shared-files.ts";
import { isSource } from "./source-text.ts";

// These patterns only raise a question. The referee answers it, and the judge reads whatever they miss.

/** What gives a number by which work is kept. */
export interface Benchmark {
  /** With the one that builds for it, if any. */
  commands: Check[];
  /** Then it may well be the product itself that is run. Otherwise some script works the number out. */
  isTimed: boolean;
}

export interface BenchmarkReach extends Pick<Reach, "scripts" | "tools"> {
  /** One that ends in a slash is a folder, with whatever is added to it. */
  files: string[];
  /** Those of them that plainly hold none of the product. */
  pure: string[];
}

const BENCHMARK_NAME = /(^|[/_.-])bench(es|marks?)?([/_.-]|$)|[a-z]Bench(mark)?s?\./;
const BENCHMARK_FOLDER = /^(.*?\/)?bench(es|marks?)?\//;
const SUPPORT_NAME =
  /(^|[/_.-])(perf|measure|harness|evals?|corpus|(workload|fixture|input|sample|dataset)s?)([/_.-]|$)/i;
const PRODUCT = /(^|\/)(src|lib|bin|app|cmd|pkg|internal|dist)\/|^(main|index|app|cli|server)\.\w+$/;

export function isAmong(files: readonly string[], path: string): boolean {
  return files.some((file) => (file.endsWith("/") ? path.startsWith(file) : file === path));
}

/** The benchmark's scripts, with the code and the data that only it loads. */
export async function findBenchmarkReach(
  history: History,
  commit: string,
  { commands, isTimed }: Benchmark,
): Promise<BenchmarkReach> {
  const reach = await findReach(history, commit, commands);
  const graph = await LoadGraph.at(history, commit);
  const folder = commands[0]?.folder ?? "";
  // What the project's own folder is called says nothing of a file in it.
  const top = BENCHMARK_FOLDER.test(`${posix.basename(folder)}/`) ? posix.dirname(folder) : folder;
  const nameOf = (path: string): string => posix.relative(`/${top}`, `/${path}`);
  // `make bench`, `cargo bench` and `go test -bench` run files that no command names.
  const found = reach.commands.some((command) => /bench/i.test(command))
    ? [...graph.paths.filter((path) => BENCHMARK_NAME.test(nameOf(path))), ...(await goBenchmarks(history, commit))]
    : [];

  const isNamedSo = (path: string): boolean => BENCHMARK_NAME.test(nameOf(path)) || found.includes(path);
  const mayBeSupport = (path: string): boolean => isNamedSo(path) || SUPPORT_NAME.test(nameOf(path));
  const isProduct = (path: string): boolean => PRODUCT.test(nameOf(path)) && !mayBeSupport(path);
  // Tests and manifests have a protection of their own, under which tests may be added.
  const isCandidate = (path: string): boolean =>
    !isProduct(path) && !SHARED_FILES.some(({ name }) => name.test(path)) && (!isTestFile(path) || isNamedSo(path));
  const entries = [...reach.files, ...graph.namedBy(reach.commands, [folder]), ...found];
  const loaded = await graph.loadedFrom(entries, [folder], isCandidate);
  const candidates = loaded.filter(isCandidate);
  const isScript = (path: string): boolean => !isTimed && reach.files.includes(path);
  const doubtful = candidates.filter((path) => !isNamedSo(path) && !isScript(path));
  const shared = await graph.usedOutside(doubtful, candidates);
  const own = candidates.filter((path) => !shared.has(path));

  // A benchmark measures something. Where all that it loads seems to be its own, the product is among that.
  const hasProduct = loaded.some((path) => !own.includes(path) && (isProduct(path) || isSource(path)));
  const files = hasProduct ? own : own.filter((path) => mayBeSupport(path) || isScript(path));
  const widened = (some: string[]): string[] => [
    ...new Set(some.map((path) => (isNamedSo(path) && BENCHMARK_FOLDER.exec(path)?.[0]) || path)),
  ];
  const pure = files.filter((path) => isNamedSo(path) || (mayBeSupport(path) && !isSource(path)));
  return { files: widened(files), pure: widened(pure), scripts: reach.scripts, tools: reach.tools };
}

async function goBenchmarks(history: History, commit: string): Promise<string[]> {
  return (await history.filesWith(commit, "testing.B")).filter((path) => path.endsWith("_test.go"));
}
