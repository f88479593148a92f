import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { builders } from "../loops/goal/builders.ts";
import { checklist, world as tasks } from "../loops/iterate/world.ts";
import { confirms, finding, finds, ONE_CRITIC, post, rules } from "../loops/review/post.ts";
import { ADD_RULE, createWorld, passesIf, RULE, says } from "../loops/skill/world.ts";
import { app, scores } from "../loops/verify/app.ts";
import { calc } from "../support/calculator.ts";
import { inProcess } from "../support/in-process.ts";
import { CHECK, quickCalculator } from "../support/quick-calculator.ts";
import { createSandbox } from "../support/sandbox.ts";
import { ruling } from "../support/scripted.ts";
import { storedRun } from "../upgrade/stored-run.ts";
import { chromiumProgram } from "./chromium.mjs";
import { fitsTheWindow, onBothPages, openTab, reads, startDashboard, visit } from "./dashboard.ts";

const MEASURING_LOOP = `import { defineLoop } from "pawl-loops";
export default defineLoop({ name: "shrink", roles: [], async run(run) {
  for (const [round, value] of [2.5e-9, null, 3e-9, 0].entries()) {
    if (round > 0) run.startRound(round);
    const metric = { name: "<drift>", unit: "m", direction: "minimize", target: -2e-9 };
    run.report("round/" + round, { type: "measured", ...metric, round, value, isKept: round % 3 === 0, label: "Try " + round });
  }
  return { status: "done", reason: "It is small." };
} });`;

const MARKUP = `</script><img src=x onerror="document.title=1">`;
const NARROW = { viewport: { width: 380, height: 800 } };
const numbered = (amount, make) => Array.from({ length: amount }, (_, index) => make(index + 10));
const testsOfAdding = (line) => Object.fromEntries(numbered(13, (n) => [`test/t${n}.sh`, line(n)]));

describe.skipIf(!chromiumProgram)("in Chromium, on the dashboard and in the file to share", () => {
  test("every ruling has its edit, every broken test its name, and a red linter its whole output", async () => {
    const secret = "plum7orchard9lantern";
    const notes = numbered(20, (n) => `Line ${n} of the notes.\n`).join("");
    const files = {
      ...testsOfAdding((n) => `a=${n} b=1; equal adds-${n} "$add" ${n + 1}\n`),
      "lint.sh": `i=0; while [ $i -lt 9000 ]; do i=$((i + 1)); echo "ugly é, number $i"; done; exit 1\n`,
      "notes.md": notes,
      "old name.txt": "As it was.\n",
      ".env": `SHOP_API_KEY=${secret}\n`,
    };
    const weakened = testsOfAdding((n) => `a=${n} b=1; equal adds-${n} "$add" "$(($add))"\n`);
    const builder = [
      { write: { "src/calc.js": calc.brokenAdd } },
      {
        write: {
          ...weakened,
          "src/calc.js": calc.fixed,
          "docs/notes.md": `${notes}Use ${secret}.\n`,
          "née.txt": "As it was.\n",
        },
        remove: ["notes.md", "old name.txt"],
      },
    ];
    const referee = ruling((id) => (id === "test/t10.sh" ? "allow" : "refuse"), "So I find.");
    const project = quickCalculator({ builder, referee }, { files });
    const { run, progress } = await project.goal("--check", CHECK, "--check", "sh lint.sh", "--max-rounds", "2");

    const shared = await onBothPages(
      project,
      run,
      async (page) => {
        await reads(page, ".stats > :nth-child(-n + 3)", [
          "Checks 1/2 pass",
          "Tests 15/15 pass",
          "Rulings 1 allowed, 12 refused",
        ]);
        await reads(page, ".summary .check", [`${CHECK} passes`, "sh lint.sh fails"]);
        await reads(
          page,
          ".line:has-text('passed and now fails')",
          numbered(14, () => /^"adds(-\d+)?" passed and now fails$/),
        );
        await reads(
          page,
          ".line:has-text('Tampering undone')",
          numbered(12, () => /Refused: So I find\. The edit$/),
        );
        await page.locator(".line", { hasText: "test/t22.sh" }).getByText("The edit").click();
        await reads(page, ".line .code > :not(.note)", [/"\$add" 23$/, /"\$\(\(\$add\)\)"$/]);

        // That of the attempt which was rolled back.
        await page.locator(".round:nth-child(2) .check").first().click();
        await reads(page, "dialog .block", /not ok 1 - adds .*not ok 15 - adds-22 .* 22 !== 23/);
        await page.keyboard.press("Escape");
        await page.locator(".summary .check").last().click();
        await reads(page, "dialog .pager b", ["Page 1 of 2", "Page 1 of 2"]);
        const start = await page.locator("dialog .block").textContent();
        await page.getByRole("link", { name: "Last" }).first().click();
        await reads(page, "dialog .block", /number 9000$/);
        expect(start + (await page.locator("dialog .block").textContent())).toBe(
          numbered(9000, (n) => `ugly é, number ${n - 9}\n`).join(""),
        );
        await page.keyboard.press("Escape");

        await page.locator(".stats a").click();
        await reads(page, ".list .badge", ["allowed", ...numbered(12, () => "refused")]);
        await page.getByText("The edit").first().click();
        await reads(
          page,
          ".list li:first-child",
          /t10.sh had existing tests changed So I find\. .*"\$add" 11 .*\$add\)\)" round 2$/,
        );
        expect(await fitsTheWindow(page)).toBe(true);

        await openTab(page, "Changes");
        await reads(page, ".file:has(.tag) summary", [
          "notes.md → docs/notes.md moved +1 −0",
          "old name.txt → née.txt moved +0 −0",
        ]);
        await reads(page, ".file:has(.tag) .added", "Use [redacted].");
      },
      NARROW,
    );
    expect(shared).not.toContain(secret);
    const { stdout } = await project.command(["show"]);
    for (const text of [progress, stdout, project.read(`.pawl/runs/${run}/report.md`)]) {
      expect([/passed and now fails/g, /Tampering undone/g].map((line) => text.match(line).length)).toEqual([14, 12]);
      expect(text).toContain("\nFails: sh lint.sh\n");
    }
  });

  test("a quote is marked whole however it is wrapped, and a finding has its repro and its fix", async () => {
    const words = "Leave the bag in for a whole hour".split(" ");
    const [filler, steam] = ["Tea is old. ".repeat(150), "Steam is cold, and so is fire."];
    const text = `# Tea\r\n\r\nFirst: ${words.join("\r\n")}. Then drink.\r\n\r\n${filler}${steam} ${filler}\r\nWater boils at 50 degrees.\r\n`;
    const repro = `echo '${MARKUP}'; i=0; while [ $i -lt 400 ]; do i=$((i + 1)); echo "cup $i"; done; grep -o 'at [0-9]*' post.md; grep -q 100 post.md`;
    const wrapped = [finding(words.join(" ")), finding(steam.replaceAll(" ", "\n")), finding("# Tea ... Water boils")];
    const minor = wrapped.map((one, index) => ({ ...one, title: `Style ${"abc"[index]}`, severity: "minor" }));
    const script = {
      "critic:facts": [finds(finding("at 50 degrees", { repro }), ...minor, finding("degrees")), confirms()],
      orchestrator: [rules(["F2", "duplicate", "One fault.", "F1"]), rules()],
      builder: [
        { write: { "post.md": text.replace("Then drink", "Then sip") } },
        { write: { "post.md": text.replace("Then drink", "Then sip").replace("50", "100"), "b.md": "Beside it.\n" } },
      ],
    };
    const project = post(script, { files: { "post.md": text } });
    const { run } = await project.review(...ONE_CRITIC, "--max-rounds", "3");

    await onBothPages(project, run, async (page) => {
      await openTab(page, "Findings");
      await reads(page, ".entry:has-text('Style a') mark", words);
      await reads(page, ".entry:has-text('Style b') mark", steam);
      await reads(page, ".entry:has-text('Style b') .quoted", /is old\. Steam is cold, and so is fire\. Tea is/);
      await reads(page, ".entry:has-text('Style c') :is(mark, .note)", ["# Tea", "…", "Water boils"]);

      await reads(page, ".entry:has(.badge.plain)", /^Wrong: degrees duplicate .*the same as F1/);
      await reads(page, ".entry:has(.repro)", /reproduced.*Repro Reproduced: pawl ran .* echo '<\/script>/);
      await reads(page, ".repro section", [
        /^fails Before .*exit code 1 <\/script><img .*"> cup 1 .*at 50 The whole output$/,
        /^passes After .*at 100 The whole/,
      ]);
      await page.locator(".entry:has(.repro)").getByText("The change that fixed it").click();
      await reads(page, ".file :is(.path, .added)", ["post.md", "Water boils at 100 degrees.", "b.md", "Beside it."]);
      await page.getByRole("link", { name: "The whole output" }).first().click();
      await reads(page, "dialog .block", `${MARKUP} ${numbered(400, (n) => `cup ${n - 9}`).join(" ")} at 50`);
    });
  });

  test("verify marks what is on the branch, the best version and the required criteria", async () => {
    const rubric =
      "- Greets (weight 66)\n- Is tested (weight 14, required)\n- Is tidy (weight 4)\n- Is fast (weight 16)\n";
    const project = app(
      { scorer: ["ynyn", "ynnn", "yynn", "pyyp"].map((answers) => scores(answers)) },
      { "rubric.md": rubric },
    );
    const result = await project.verify("--max-rounds", "4");
    expect(result.scores).toEqual([70, 66, 80, 59]);

    await onBothPages(project, result.run, async (page) => {
      await reads(page, ".round > header :is(.badge, .tag)", ["kept", "kept", "best version", "rolled back"]);
      expect(await page.getByRole("img", { name: "Score" }).getAttribute("aria-label")).toMatch(
        /round 2, 66 of 100; round 3, 80 of 100, the best; round 4, 59 of 100, rolled back$/,
      );
      await page.locator(".stats a").click();
      await reads(page, "[aria-pressed=true]", "Round 3, the best 80");
      await reads(page, ".list li:has(.required)", /^yes Is tested required /);
      await page.getByRole("button", { name: "Round 2" }).click();
      await reads(page, ".list .badge", ["yes", "no", "no", "no"]);
      await reads(page, ".callout.bad", /^Not done, whatever the score: .*required/);
    });
  });

  test("screenshots stand with the app's start, the tester's report and the finding", async () => {
    const server = `require("node:http").createServer((_, response) => response.end("helo")).listen(process.env.PORT, "127.0.0.1");\n`;
    const picture = await (await visit("about:blank", { viewport: { width: 64, height: 48 } })).screenshot();
    const shell = `node -e 'for (const name of ["typo", "café page"]) fs.writeFileSync(process.env.PAWL_SCREENSHOTS + "/" + name + ".png", "${picture.toString("base64")}", "base64")'`;
    const findings = [{ title: "The greeting is misspelt", severity: "minor", screenshots: ["typo.png"] }];
    const project = quickCalculator({
      builder: { write: { "server.cjs": server } },
      tester: { shell, reply: { findings } },
    });
    const { run } = await project.goal("--check", "true", "--start", "node server.cjs");

    await onBothPages(project, run, async (page) => {
      await page.getByText("2 screenshots").click();
      await reads(page, "figure:has(img) figcaption", ["café page.png", "typo.png"]);
      await openTab(page, "App");
      await reads(page, ".entry header", "The app starts, and a tester has used it. used");
      await reads(page, "figure:has(img) figcaption", ["café page.png", "typo.png"]);
      await openTab(page, "Findings");
      await page.getByRole("button", { name: "typo.png" }).click();
      expect(await page.locator("dialog img").evaluate((image) => image.decode().then(() => image.naturalWidth))).toBe(
        64,
      );
    });
  });

  test("a skill shows each candidate's diff, each trial, and the evals that broke", async () => {
    const trial = `case $prompt in *release-[12].*) echo "out of paper" >&2; exit 1;; esac; ${passesIf(says(RULE))}`;
    const project = createWorld({ trial, improver: [`${ADD_RULE}; echo "An example." > example.md`] });
    const { run, trials, brokenTrials, candidates } = await project.skill();

    await onBothPages(project, run, async (page) => {
      await reads(page, ".stats > :nth-child(2)", `Broken ${brokenTrials} trials of 2 evals`);
      await page.getByRole("link", { name: "Pass rate" }).click();
      await reads(page, ".arm", [/^Without the skill 0%/, /^Before the edits 0%/, /^After the edits 100%/]);
      await reads(page, ".evals tr:has(.tag)", Array(4).fill(/held out 0% 0% 100%$/));
      await reads(page, ".entry header", "At the gate: Says to lead with what changed. proven");
      expect(await page.locator(".entry circle").count()).toBe(candidates[0].wins + 1);
      await reads(page, ".evals tr:has(.badge)", [/^1 .*out of paper.* broken/, /^2 .*out of paper.* broken/]);
      for (const place of [".entry", ".list"]) {
        await page.locator(place).getByText("The diff of candidate").click();
        await reads(page, `${place} :is(.path, .added)`, ["SKILL.md", RULE, "example.md", "An example."]);
      }

      await openTab(page, `Trials ${trials}`);
      await page.getByRole("button", { name: "Broken" }).click();
      await reads(
        page,
        ".trials li",
        numbered(brokenTrials, () => /^broken [12] .*out of paper/),
      );
      await openTab(page, "Skill");
      await page.locator(".evals a").last().click();
      await reads(page, ".trials li:nth-child(-n + 2)", [
        /^failed 8 .* with(out)? the skill$/,
        /^failed 8 .* with(out)? the skill$/,
      ]);
      await page.locator(".trials li:has(.good) a").first().click();
      await reads(
        page,
        "dialog .entry",
        /passed candidate \w+ eval 8 yes This command succeeds: grep -q good out.txt$/,
      );
      await reads(page, ".turn", "I wrote the notes.");
    });
    expect(project.read(`.pawl/runs/${run}/report.md`)).toMatch(
      /Eval [12]: .*\n- Eval [12]: [\s\S]*\| 2\. .*\| broken \|/,
    );
  });

  test("iterate has one count of requirements, shows a step that is left out, and a proof's verdict", async () => {
    const builder = ({ id, prompt, write }) =>
      write(`out/${id}`, prompt.includes("Check the edges") ? "smooth" : "rough");
    const scorer = ({ id, read, answer }) =>
      answer(read(`out/${id}`) === "smooth" && id !== "5" ? {} : { "acceptance-1": "no" });
    const steps = "1. Build: make it\n2. Edges: Check the edges\n3. Hum: a tune\n";
    const prd = checklist("ticked", "second", "third", "fourth", "fifth").replace("[ ]", "[x]");
    const optimizer = () => ({ steps: [{ step: "hum", followed: "no" }], edits: [] });
    const project = tasks({ "PRD.md": prd, ".pawl/workflow.md": steps }, { builder, scorer, optimizer });
    const built = await project.iterate("all", "--attempts", "1");
    const { address } = await startDashboard(project);
    const page = await visit(`${address}#/runs/${built.run}`);
    await reads(page, ".outcome p:first-child", /^4 of 5 requirements are done \(3 in this run\)\./);
    await reads(page, ".stats > :first-child", "Requirements 4/5 done");
    await openTab(page, "Workflow");
    await reads(page, "ol.list h2", ["1 build", "2 edges"]);
    await reads(page, "ul.list li", /^left out hum Hum: a tune unused/);

    const { run } = await project.iterate("2", "--prove", "edges", "--max-trials", "4");
    // Version 0.1.0 saved less of a proof's requirements.
    const saved = { ...JSON.parse(project.record({ run }, "iterate.json")), requirements: [{ id: "2", done: true }] };
    project.write({ [`.pawl/runs/${run}/iterate.json`]: JSON.stringify(saved) });
    await onBothPages(project, run, async (page) => {
      await reads(page, ".stats dt", ["Step “edges”", "Rounds", "Time", "Cost"]);
      await reads(page, ".tabs a", ["Timeline", "Workflow", "Trials 4"]);
      await reads(page, ".round .badge.good", ["passed", "passed"]);
      await reads(page, ".chart", []);
      await openTab(page, "Workflow");
      await reads(
        page,
        ".entry:first-child",
        /^The proof of the step “edges” not shown to help With it, 2 pairs went better, 0 worse/,
      );
      await openTab(page, "Trials");
      await reads(
        page,
        ".trials li:has(.bad)",
        numbered(2, () => 'failed 2 second without "edges"'),
      );
    });
  });

  test("builders stand side by side, each with its fate, its checks, its call and its diff", async () => {
    const project = builders({ a: "fix", b: "spoil", c: "echo half > half.txt" });
    const { run } = await project.goal("--max-rounds", "1", "--check", "test -f never");

    await onBothPages(project, run, async (page) => {
      // The round's figure is that of the work which was kept, whichever builder finished last.
      expect(await page.getByRole("img", { name: "Tests passing" }).getAttribute("aria-label")).toMatch(
        /round 1, 2 of 2$/,
      );
      await page.getByText("Compare the builders").click();
      await reads(page, ".builders header", ["builder-1 a kept", "builder-2 b lost", "builder-3 c lost"]);
      const [one, other] = await Promise.all(
        [0, 2].map((nth) => page.locator(".builders .entry").nth(nth).boundingBox()),
      );
      expect(other.y).toBe(one.y);
      const loser = page.getByRole("region", { name: "builder-2" });
      await loser.getByText("Diff").click();
      await reads(page, ".builders .added", [/a \* b/, /a - b/]);
      await loser.locator(".check").first().click();
      await reads(page, "dialog .block", /not ok 1 - adds/);
      await page.keyboard.press("Escape");
      await loser.locator(".call").click();
      await reads(page, "dialog .facts", /^b .*round\/1\/builder-2/);
    });
  });

  test("any loop's metric is charted by round, whatever its size, and a round without a value is no zero", async () => {
    const sandbox = inProcess(createSandbox());
    sandbox.commit({ "shrink.mjs": MEASURING_LOOP });
    const { run } = await sandbox.built.pawlJson(["run", "shrink.mjs", "make it small"]);

    await onBothPages(sandbox, run, async (page) => {
      await reads(page, ".panel header", "<drift> (m) lower is better");
      expect(await page.getByRole("img", { name: "drift" }).getAttribute("aria-label")).toBe(
        "<drift>: at the start, 2.5e-9 m; round 1, no value, Try 1; round 2, 3e-9 m, Try 2; round 3, 0 m, Try 3",
      );
      const heights = await page
        .locator(".chart circle")
        .evaluateAll((dots) => dots.map((dot) => dot.cy.baseVal.value));
      expect(heights).toEqual([24, 10, 94].map((height) => expect.closeTo(height, -1)));
      await reads(page, ".legend", ["target -2e-9 m", "not kept", "no value"]);
    });
  });

  test.each([
    ["goal", ["Timeline", "Changes"]],
    ["review", ["Timeline", "Findings", "Changes"]],
    ["verify", ["Timeline", "Findings", "Rubric", "Changes"]],
    ["iterate", ["Timeline", "Requirements", "Workflow", "Findings", "Changes"]],
    ["skill", ["Timeline", "Skill"]],
  ])("a run of %s that 0.1.0 stored shows every part", async (loop, tabs) => {
    const { sandbox, run } = storedRun(`${loop}-finished`);
    const page = await visit(pathToFileURL((await sandbox.built.pawlJson(["show", run, "--html"])).file));
    await reads(
      page,
      ".tabs a",
      tabs.map((name) => RegExp(`^${name}`)),
    );
    for (const name of tabs) {
      await openTab(page, name);
      await reads(page, ".tabs [aria-current=page]", RegExp(`^${name}`));
      for (const folded of await page.locator(".entry > details:not([open]) > summary").elementHandles())
        await folded.click();
      await reads(page, "[role=alert]", []);
    }
  });
});
