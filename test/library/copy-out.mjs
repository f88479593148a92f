// A program of its own: in a test's process, the bundler's memory would slow every later fork.
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { build } from "tsdown";

const repositoryRoot = join(import.meta.dirname, "../..");
const source = join(repositoryRoot, "src");
const PROFILE = /\/agents\/[^/]+\/index\.ts$/;

console.log(JSON.stringify(await copyOutLoops(process.argv[2])));

/**
 * Builds each built-in loop into `folder` as if it were somebody else's: it takes its own helpers along, and has
 * nothing of pawl's but the published package. Resolves to the source files that went along.
 */
async function copyOutLoops(folder) {
  const names = readdirSync(join(source, "loops")).filter((name) => !name.endsWith(".ts"));
  const taken = [];
  symlinkSync(join(repositoryRoot, "node_modules"), join(folder, "node_modules"));
  const published = { id: join(repositoryRoot, "dist/index.js"), external: "absolute" };
  const resolve = (id, importer) => {
    if (id.endsWith("/api.ts")) return published;
    // Reflect reads the agents' profiles. What a profile loads to call its agent stays behind, out of a copy's reach.
    return PROFILE.test(importer ?? "") && /^\.\/(driver|isolation|stream)\.ts$/.test(id)
      ? { id, external: true }
      : null;
  };
  await build({
    config: false,
    cwd: repositoryRoot,
    entry: Object.fromEntries(names.map((name) => [name, join(source, "loops", name, "loop.ts")])),
    outDir: join(folder, "loops"),
    loader: { ".md": "text" },
    deps: { neverBundle: ["yaml", "liquidjs", "picomatch"] },
    dts: false,
    logLevel: "silent",
    plugins: [
      {
        name: "published-api",
        resolveId: { order: "pre", handler: resolve },
        moduleParsed: ({ id }) => void taken.push(id.replace(`${source}/`, "")),
      },
    ],
  });
  return taken;
}
