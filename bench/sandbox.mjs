import { inScratch, median } from "./support.mjs";

const CHECKS = 200;
/** About as many entries as a home folder has. Each is named to Landlock, since a store of keys lies beside them. */
const AT_HOME = [
  ...Array.from({ length: 60 }, (_, index) => `folder-${index}/file`),
  ...Array.from({ length: 40 }, (_, index) => `.config/program-${index}/file`),
  ...[".ssh/id", ".aws/credentials", ".config/gh/hosts.yml"],
];

/** A run of many checks that do nothing, with the sandbox and without. */
export function measure() {
  return inScratch(({ env, home, write, run, pawl }) => {
    delete env.PAWL_WRITABLE;
    write(Object.fromEntries(AT_HOME.map((path) => [path, ""])), home);
    const agents = { own: { type: "command", command: ["touch", "built"] } };
    const checks = Array.from({ length: CHECKS }, (_, index) => `: ${index}`);
    write({ "pawl.yaml": JSON.stringify({ agent: "own", agents, checks }) });
    run("sh", ["-c", "git init -q && git add . && git commit -qm start"]);

    const goal = (...flags) => pawl(["goal", "build", "--no-judge", ...flags]).ms;
    const extraMs = median(Array.from({ length: 7 }, () => goal() - goal("--no-sandbox")));
    // The checks run at the baseline and after the one round, and the builder once.
    const measured = `${(extraMs / (2 * CHECKS + 1)).toFixed(1)} ms`;
    return [{ what: "the sandbox, for each process", target: "< 5 ms", measured }];
  });
}
