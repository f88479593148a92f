// One small run of each loop. `writes` matches what it may change in the project, and `gist` is its own part of the result.
import { fileURLToPath } from "node:url";

const AGENT = fileURLToPath(new URL("agent.sh", import.meta.url));
const NOW = Date.UTC(2026, 2, 2, 2);
const RUBRIC = "- It runs\n- It is whole\n";
const CHECK = `echo 1..3; n=0; code=0
for file in zero one two; do
  n=$((n + 1))
  if [ -e $file ]; then echo "ok $n - $file"; else echo "not ok $n - $file"; code=1; fi
done
exit $code
`;

const numbers = (amount) => Array.from({ length: amount }, (_, index) => index + 1);

export const SCENARIOS = [
  {
    loop: "goal",
    args: ["make the tests pass", "--check", "sh test/check.sh"],
    files: { "test/check.sh": CHECK },
    gist: ({ rounds, checks }) => ({ rounds, checks }),
  },
  {
    loop: "review",
    args: ["notes.md", "--critics", "facts,style", "--check", "test -e zero"],
    files: { "notes.md": "A week has eight days.\n" },
    gist: ({ rounds, findings }) => ({ rounds, findings: findings.map(({ title, state }) => [title, state]) }),
  },
  {
    loop: "verify",
    args: ["--rubric", "rubric.md", "--check", "test -e zero"],
    files: { "rubric.md": RUBRIC },
    gist: ({ score, scores }) => ({ score, scores }),
  },
  {
    loop: "skill",
    args: ["notes", "--seed", "1"],
    files: {
      "notes/SKILL.md": "---\nname: notes\ndescription: Writes release notes.\n---\n\nBe brief.\n",
      "notes/evals/evals.json": JSON.stringify({
        evals: numbers(6).map((id) => ({ id, prompt: `Write up release-${id}.`, check: "grep -q good out.txt" })),
      }),
    },
    writes: /^notes\/(SKILL|learning)\.md$/,
    gist: ({ adopted, candidates }) => ({ adopted, verdicts: candidates.map(({ verdict }) => verdict) }),
  },
  {
    loop: "iterate",
    args: ["all", "--rubric", "rubric.md", "--check", "test -e zero", "--concurrency", "2"],
    files: {
      "rubric.md": RUBRIC,
      "prd.json": JSON.stringify({
        userStories: numbers(2).map((id) => ({ id: `S${id}`, title: `Story ${id}`, dependsOn: [], passes: false })),
      }),
    },
    writes: /^\.pawl\/workflow\.(md|json)$/,
    gist: ({ requirements }) => requirements.map(({ id, done, score }) => [id, done, score]),
  },
  {
    loop: "reflect",
    args: ["--now", new Date(NOW).toISOString(), "--logs", "../logs"],
    files: { "../logs/a.jsonl": session("a"), "../logs/b.jsonl": session("b") },
    writes: /^(\.pawl\/memory\/.*(\.md|\.json|\.gitignore)|\.claude\/rules\/pawl\.md|\.git\/info\/exclude)$/,
    gist: ({ sessions, corrections }) => ({ sessions, corrections: corrections.map(({ rule }) => rule) }),
  },
].map((scenario) => ({ ...scenario, args: [scenario.loop, ...scenario.args, "--agent", scenario.loop] }));

export const CONFIG = JSON.stringify({
  agents: Object.fromEntries(SCENARIOS.map(({ loop }) => [loop, { type: "command", command: ["sh", AGENT, loop] }])),
});

/** A failed migration, as Claude Code logs it. */
function session(sessionId) {
  const error = "Exit code 1\nError: connect ECONNREFUSED 127.0.0.1:5432";
  const messages = [
    ["user", "Add discounts."],
    ["assistant", [{ type: "tool_use", id: sessionId, name: "Bash", input: { command: "npm run migrate" } }]],
    ["user", [{ type: "tool_result", tool_use_id: sessionId, content: error, is_error: true }]],
  ];
  const timestamp = new Date(NOW - 3_600_000).toISOString();
  const record = ([role, content], index) => ({
    type: role,
    sessionId,
    uuid: `${sessionId}-${index}`,
    timestamp,
    message: { role, content },
  });
  return messages.map((message, index) => `${JSON.stringify(record(message, index))}\n`).join("");
}
