import { join } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { fix } from "../support/calculator.ts";
import { quickCalculator } from "../support/quick-calculator.ts";
import { pawlProgram } from "../support/sandbox.ts";

// Permissions do not hold for root, so the folder is mounted read-only, in a namespace that ends with the command.
const NAMESPACE = ["--map-root-user", "--mount"];
const canMount = !execaSync("unshare", [...NAMESPACE, "true"], { reject: false }).failed;

test.skipIf(!canMount)("a run that cannot make its folder says that the disk is read-only", async () => {
  const project = quickCalculator({ builder: fix });
  await project.goal("--no-judge");
  for (const tool of ["unshare", "mount"]) project.link(tool);
  const runs = join(project.project, ".pawl/runs");
  const protectAndRun = ["sh", "-c", 'mount --bind -o ro "$0" "$0" && exec "$@"', runs];
  const goal = ["node", pawlProgram, "goal", "x", "--check", "true", "--json"];
  const result = project.run("unshare", [...NAMESPACE, ...protectAndRun, ...goal], { reject: false });

  expect(JSON.parse(result)).toMatchObject({ reason: `${runs} is read-only.`, hint: "Make it writable." });
});
