// A Vitest reporter that ends a run with its slowest files.
import { relative } from "node:path";

const SHOWN = 10;

export default class SlowestFiles {
  onTestRunEnd(modules) {
    const files = modules.map((module) => ({
      path: relative(process.cwd(), module.moduleId),
      seconds: module.diagnostic().duration / 1000,
    }));
    console.log("Slowest files:");
    for (const { path, seconds } of files.sort((a, b) => b.seconds - a.seconds).slice(0, SHOWN)) {
      console.log(`${seconds.toFixed(1).padStart(8)} s  ${path}`);
    }
  }
}
