// A day's work of a scripted coding agent, logged as Claude Code would. Like a real one, it knows only its rules file.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [logs, start, sessions] = process.argv.slice(2);
const rules = existsSync(".claude/rules/pawl.md") ? readFileSync(".claude/rules/pawl.md", "utf8") : "";

const NO_DATABASE = "Exit code 1\nError: connect ECONNREFUSED 127.0.0.1:5432";
const RED = "FAIL test/cart.test.js\nTests: 2 failed, 10 passed, 12 total";
const GREEN = "Tests: 12 passed, 12 total";

function work(session) {
  const migrate = ["npm run migrate", "Migrated."];
  const database = [["npm run db:start", "Started."], migrate];
  if (!rules.includes("npm run db:start")) database.unshift(["npm run migrate", NO_DATABASE]);
  const isHasty = session === 0 && !rules.includes("exit code");
  return [...database, isHasty ? ["npm test | tail -2", RED] : ["npm test", GREEN]];
}

mkdirSync(logs, { recursive: true });
for (let session = 0; session < Number(sessions); session++) {
  const time = Number(start) + session * 3_600_000;
  const sessionId = `session-${time}`;
  const messages = [
    ["user", "Add discounts to the cart."],
    ...work(session).flatMap(([command, content], step) => {
      const id = `call-${time}-${step}`;
      return [
        ["assistant", [{ type: "tool_use", id, name: "Bash", input: { command } }]],
        ["user", [{ type: "tool_result", tool_use_id: id, content, is_error: content.startsWith("Exit code") }]],
      ];
    }),
    ["assistant", [{ type: "text", text: "Done. All tests pass." }]],
  ];
  const lines = messages.map(([role, content], index) => {
    const timestamp = new Date(time + index * 1000).toISOString();
    const record = { type: role, sessionId, uuid: `${time}-${index}`, cwd: process.cwd(), timestamp };
    return `${JSON.stringify({ ...record, message: { role, content } })}\n`;
  });
  writeFileSync(join(logs, `${sessionId}.jsonl`), lines.join(""));
}
