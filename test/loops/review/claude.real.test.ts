import { expect, test } from "vitest";
import { realAgent } from "../../agents/real-agents.ts";
import { BOILING, finds, POST, rules, statesOf } from "./post.ts";

test("it runs through the real Claude Code, where only the facts critic can search the web", async () => {
  const { sandbox, model } = await realAgent("claude", ({ prompt }) => {
    if (prompt.includes("You are the builder")) return [{ run: "echo boils at 100 > post.md" }, { say: "Fixed." }];
    if (prompt.includes("You are the orchestrator")) return [rules(["F1", "fix"])];
    const isWrong = prompt.includes("You are the facts critic") && prompt.includes(BOILING.quote);
    return [isWrong ? finds({ ...BOILING, source: "" }) : finds()];
  });
  sandbox.write({ "post.md": POST });
  const result = await sandbox.pawlJson(["review"]);

  expect([result.status, result.calls, ...statesOf(result)]).toEqual(["done", 10, "fixed"]);
  const critics = model.requests.filter(({ prompt }) => /You are the \w+ critic/.test(prompt));
  const withSearch = critics.filter(({ tools }) => tools.includes("WebSearch"));
  expect(new Set(withSearch.map(({ prompt }) => /the (\w+) critic/.exec(prompt)[1]))).toEqual(new Set(["facts"]));
  expect(critics.flatMap(({ tools }) => tools)).not.toContain("Bash");
});
