import { expect, test, vi } from "vitest";
import { GOAL, withShellAgent } from "../cli/shell-agent.ts";
import { checklist, world } from "../loops/iterate/world.ts";
import { calc, fix } from "../support/calculator.ts";
import { PATIENTLY } from "../support/deadline.ts";
import { quickCalculator } from "../support/quick-calculator.ts";

/** The first builder gets halfway and then does `cutShort`. A later one takes up whatever ref its prompt names. */
function halfway(cutShort) {
  return withShellAgent(`ref=$(grep -o 'refs/pawl/[^\`]*'); test ! -f half || touch "$HOME/found-half"
    if [ -n "$ref" ]; then git cherry-pick --no-commit $ref; elif [ -f half ]; then touch done
    else echo work > half; touch "$HOME/began"; ${cutShort}; fi`);
}

/** One round at a time, so that the second resume replays the call that was told of the ref. */
async function finish(project) {
  expect(project.exists("../home/found-half")).toBe(false);
  const result = await project.pawlJson(["resume", "--max-rounds", "2"]);
  expect(result).toMatchObject({ status: "done", rounds: 2 });
  expect(result.progress).not.toContain("has changed");
  expect(project.git("show", `${result.commit}:half`)).toBe("work");
}

test("the work of a call that crashed is named to the next, which starts without it", async () => {
  const project = halfway("exit 1");
  expect((await project.pawlJson([...GOAL, "--max-rounds", "1"])).progress).toMatch(/kept as refs\/pawl\/.*unfinished/);
  await finish(project);
});

test.each(["SIGINT", "SIGKILL"])("so is that of a call under way at %s", async (signal) => {
  const project = halfway("sleep 600");
  const pawl = project.pawl([...GOAL, "--max-rounds", "1"]);
  await vi.waitUntil(() => project.exists("../home/began"), PATIENTLY);
  pawl.kill(signal);
  await pawl;
  expect(await project.pawlJson(["resume"])).toMatchObject({ status: "exhausted" });
  await finish(project);
});

test("plain clean keeps a round that was rolled back, and --force does not", async () => {
  const project = quickCalculator({ builder: [{ write: { "src/calc.js": calc.brokenAdd } }, fix] });
  const refs = () => project.git("for-each-ref", "--format=%(refname)", "refs/pawl", "refs/heads/pawl");
  await project.goal();
  await project.command(["apply"]);
  const { cleaned } = await project.pawlJson(["clean"]);
  expect(cleaned[0].kept).toEqual([refs()]);
  expect(project.fileAt({ commit: refs() }, "src/calc.js")).toBe(calc.brokenAdd);
  expect((await project.command(["clean", "--all"])).stdout).toBe("There is nothing to clean.");
  await project.command(["clean", "--force"]);
  expect(refs()).toBe("");
});

test("it keeps no draft that has landed", async () => {
  const project = world({ "TODO.md": checklist("One", "Two") });
  expect((await project.iterate("all")).status).toBe("done");
  await project.command(["apply"]);
  expect((await project.pawlJson(["clean"])).cleaned[0].kept).toEqual([]);
});
