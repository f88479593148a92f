import { expect, test } from "vitest";
import { AGENT_KINDS } from "../../../src/agents/index.ts";
import { startOf, tokensOf } from "../model/size.ts";
import { realAgent } from "../real-agents.ts";
import { CLOUDS } from "./clouds.ts";
import { documented, supports } from "./documented.ts";
import { APPROVE, byRole, FIX, GOAL, isJudge } from "./goal.ts";

const PROMPT = `Look at this diff:
@@ -1 +1 @@
+const pkg = require("@scope/pkg"); // see @notes.txt and $notes,   mail a@b.example
+\\@escaped @src @generalist @agent-Explore
Say what it does.`;

const JUDGES_TOKENS = { claude: 3000, codex: 5500, gemini: 3000, opencode: 3000, opencode2: 3000 };

const NOT_FOR_JUDGES = /apply_patch|mcp_resource|session_move|"name":"(write|edit|replace|skill|task|agent)(_file)?"/i;

/** The cases of set-ups other than one key for the vendor's own models. */
export function conformsInSetUps(type) {
  test.for(["read", "write"])(
    "a %s role gets its prompt as it was written, and no file that it names",
    async (access) => {
      const { call, sandbox, model } = await realAgent(type, [{ say: "Done." }]);
      sandbox.commit({
        "notes.txt": "Words of a file",
        "src/pkg.js": "Words of a file",
        // A builder may be told to use a skill in this way.
        ...(access === "read" && {
          ".agents/skills/notes/SKILL.md": "---\nname: notes\ndescription: A\n---\nWords of a file",
        }),
      });
      expect(await call({ access, prompt: PROMPT })).toMatchObject({ kind: "answered" });
      expect(model.requests[0].prompt).toContain(PROMPT);
      expect(model.requests[0].body).not.toMatch(/Words of a file|@-mentioned|desire to invoke|explicitly selected/);
    },
  );

  test("a flag that it rejects ends the run at once, with its version", async () => {
    const { sandbox } = await realAgent(type, FIX);
    const { agent, agents } = JSON.parse(sandbox.read("pawl.yaml"));
    const entry = { ...agents?.[agent], args: ["--from-the-future"] };
    sandbox.write({ "pawl.yaml": JSON.stringify({ agent, agents: { [agent]: entry } }) });
    const result = await sandbox.pawlJson(GOAL);

    expect(result, result.progress).toMatchObject({ exitCode: 3, calls: 1, hint: expect.stringContaining("`args`") });
    expect(result.reason).toContain(`${documented(type, "Tested version")} rejected its command line`);
  });

  test.runIf(type in JUDGES_TOKENS)("a judge's request is small, and starts the same way in every run", async () => {
    const { sandbox, model } = await realAgent(type, byRole(FIX, APPROVE));
    sandbox.commit(
      Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`src/a-long-name-for-a-file-${n}.js`, ""])),
    );
    for (const objective of [GOAL[1], "Write the file that the check wants"])
      expect(await sandbox.pawlJson(GOAL.with(1, objective))).toMatchObject({ status: "done" });

    const firsts = model.requests.filter(({ results }) => results.length === 0);
    const [builders, judges] = [firsts.filter((request) => !isJudge(request)), firsts.filter(isJudge)];
    expect(tokensOf(judges[0])).toBeLessThanOrEqual(JUDGES_TOKENS[type]);
    const isStable = ([one, other]) => startOf(one) === startOf(other);
    expect(isStable(judges)).toBe(supports(type, "A read role's requests start with the same bytes in every run"));
    if (isStable(judges)) expect(judges[0].prompt.split("## The change")[0]).not.toContain(sandbox.root);
    expect(judges[0].body).not.toMatch(NOT_FOR_JUDGES);
    expect(isStable(builders)).toBe(supports(type, "A builder's do"));
  });

  test.runIf(AGENT_KINDS.find((kind) => kind.type === type)?.smallModel)(
    "where the small model is not there, judges use the builder's, and the run says so once",
    async () => {
      const isSmall = (request) => request.model.includes(documented(type, "Small model"));
      let verdicts = 0;
      const { sandbox, model } = await realAgent(type, (request) => {
        if (isSmall(request)) return [{ refuse: "no-model" }];
        if (!isJudge(request)) return [{ run: "echo more >> fixed.txt" }, { say: "Added it." }];
        return ++verdicts === 1 ? [{ reply: { done: false, missing: ["A second line"] } }] : APPROVE;
      });
      const result = await sandbox.pawlJson(GOAL);

      expect(result, result.progress).toMatchObject({ status: "done", rounds: 2, calls: 4 });
      expect(result.progress.match(/no small model/g)).toHaveLength(1);
      const sinceFirstVerdict = model.requests.slice(model.requests.findIndex((one) => isJudge(one) && !isSmall(one)));
      expect(new Set(sinceFirstVerdict.map(({ model }) => model))).toEqual(new Set([model.requests[0].model]));
    },
  );

  test.for(CLOUDS[type] ?? [])("on $cloud with only the pinned model, judges use that", async (setUp) => {
    const { pinned, variables } = setUp;
    const { sandbox, model } = await realAgent(type, (request) =>
      request.model === pinned ? byRole(FIX, APPROVE)(request) : [{ refuse: "no-model" }],
    );
    const result = await sandbox.pawlJson(GOAL, { env: { ...variables(model.url), ANTHROPIC_MODEL: pinned } });

    expect(result, result.progress).toMatchObject({ status: "done", calls: 2 });
    expect(model.requests.findLast(isJudge).model).toBe(pinned);
    expect(result.progress.match(/no small model/g), result.progress).toHaveLength(1);
    expect(result.usage.subscriptionCostUsd).toBeUndefined();
  });

  test.runIf(supports(type, "A limit stops a call that is under way"))(
    "a limit stops a call that is under way, whose work and tokens are kept",
    async () => {
      // Each fits a context window, and weighs 550,000: the fourth passes the default limit.
      const usage = { inputTokens: 50_000, cachedTokens: 0, outputTokens: 100_000 };
      const steps = Array.from({ length: 12 }, (_, step) => ({ run: `sleep 1; touch ${step}.txt`, usage }));
      const { sandbox, model } = await realAgent(type, byRole([FIX[0], ...steps, FIX[1]], APPROVE));
      const limit = supports(type, "Reports cost") ? ["--max-tokens", "120000"] : [];
      const result = await sandbox.pawlJson([...GOAL, ...limit]);

      expect(result, result.progress).toMatchObject({ status: "exhausted", calls: 1 });
      expect(result.reason).toMatch(/limit of .* tokens/);
      expect(model.requests.length).toBeLessThan(steps.length);
      expect(result.usage.inputTokens).toBeGreaterThan(usage.inputTokens);
      expect(sandbox.git("show", `${result.commit}:fixed.txt`)).toBe("fixed");
    },
  );

  test.skipIf(supports(type, "Reports cost"))("with no prices, a default limit on tokens holds", async () => {
    // The first weighs 1,950,000, and the second 2,050,000.
    const usages = [150_000, 170_000].map((outputTokens) => ({
      inputTokens: 10.2e6,
      cachedTokens: 10e6,
      outputTokens,
    }));
    const small = { inputTokens: 1, cachedTokens: 0, outputTokens: 1 };
    const { sandbox } = await realAgent(type, (request) =>
      isJudge(request)
        ? APPROVE
        : [
            { ...FIX[0], usage: small },
            { ...FIX[1], usage: usages[0] },
          ],
    );
    expect(await sandbox.pawlJson(GOAL)).toMatchObject({ status: "done" });

    usages.shift();
    const result = await sandbox.pawlJson(GOAL);
    expect(result, result.progress).toMatchObject({ status: "exhausted", calls: 1 });
    expect(result.progress).toMatch(/Limits: .*2,000,000 tokens/);
    const resume = result.next.find((command) => command.includes("--max-tokens"));
    expect(await sandbox.pawlJson(resume.split(" ").slice(1))).toMatchObject({ status: "done" });
  });
}
