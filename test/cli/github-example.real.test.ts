import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { repositoryRoot } from "../support/sandbox.ts";
import { withShellAgent } from "./shell-agent.ts";

const WORKFLOW = join(repositoryRoot, "examples/github/review.yml");

test.skipIf(!which.sync("actionlint", { nothrow: true }))(
  "actionlint finds nothing wrong with the GitHub example",
  () => {
    const project = withShellAgent("");
    project.link("actionlint");
    expect(project.run("actionlint", ["-format", "{{json .}}", WORKFLOW]).trim()).toBe("[]");
  },
);
