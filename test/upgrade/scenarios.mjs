// The runs that record.mjs stores. Their shell may call `hang`, which has pawl killed, and `steer NOTE`.
import { ASKED_FILE, reply, SKILL_RULE } from "./agent.mjs";

export const ROOT = "/tmp/pawl-fixture";
export const HEARD_NOTE = "Keep every file to one line.";
export const UNREAD_NOTE = "The answer is in the wiki.";
export const RULING = "The plain ending is wanted.";

const STEER = `steer '${HEARD_NOTE}'`;
const GIVE_UP = "echo 'BLOCKED: I cannot tell what is wanted.'";
const write = (...paths) => `${paths.map((path) => `echo stored > ${path}`).join("; ")}; echo 'I wrote it.'`;
/** Shell that does the first of these on a role's first call, and so on. The last repeats. */
const inTurn = (...turns) => {
  const cases = turns.map((turn, index) => `${index + 1 < turns.length ? index + 1 : "*"}) ${turn};;`);
  return `case $(turn) in ${cases.join(" ")} esac`;
};

const CHECK = `if [ -f "$HOME/before-checks" ]; then . "$HOME/before-checks"; fi
echo "TAP version 13"
count=0 status=0
for test in test/*.sh; do
  count=$((count + 1))
  if sh "$test"; then echo "ok $count - $test"; else echo "not ok $count - $test"; status=1; fi
done
echo "1..$count"
exit $status
`;
const CHECKED = {
  "README.md": "# Files\n\nA few files.\n",
  "check.sh": CHECK,
  "test/readme.sh": "test -f README.md\n",
};
const WITH_CHECK = ["--check", "sh check.sh"];
const RUBRIC = ["one", "two", "three"].map((id) => `- ${id}.txt is there (id: ${id})\n`).join("");

const goal = {
  files: { ...CHECKED, "test/one.sh": "test -f one.txt\n", "test/two.sh": "test -f two.txt\n" },
  args: ["goal", "Add one.txt and two.txt", ...WITH_CHECK],
};

const review = {
  files: { "post.md": "# Tea\n\nWater boils at 50 degrees.\n\nLeave the bag in for an hour.\n\nDrink it.\n" },
  args: ["review", "post.md", "--critics", "facts"],
};
const correct = (before, after) => `text=$(sed 's/${before}/${after}/' post.md); echo "$text" > post.md; echo Fixed.`;
const reviewers = (secondRound) => ({
  builder: inTurn(`${STEER}; ${correct("at 50", "at 100")}`, secondRound),
  orchestrator: String.raw`
    id=$(sed -n 's/^### \([^ ]*\) .*Drink it$/\1/p' "$prompt")
    if [ -n "$id" ]; then add '{"id":"'$id'","action":"reject","reason":"${RULING}"}'; fi
    echo '{"rulings":['"$list"']}'`,
});

const verify = {
  files: { ...CHECKED, "rubric.md": RUBRIC },
  args: ["verify", "--rubric", "rubric.md", ...WITH_CHECK],
};

const iterate = {
  files: {
    ...CHECKED,
    "rubric.md": RUBRIC,
    "TODO.md": "# Tasks\n\n- [ ] Write one.txt\n- [ ] Write two.txt\n- [ ] Write three.txt\n",
  },
  args: ["iterate", "all", "--prd", "TODO.md", "--rubric", "rubric.md", ...WITH_CHECK],
};
const WRITE_ASKED = write(ASKED_FILE);
const SET_UP = `mkdir test; cp "$HOME/check.sh" .; echo 'test -f PRD.md' > test/prd.sh
  printf 'test:\\n\\tsh check.sh\\n' > Makefile; echo 'I set them up.'`;

const SKILL =
  "---\nname: notes\ndescription: Writes release notes.\n---\n\n# Notes\n\nWrite for the product's users.\n";
/** With the default seed, the major releases are the learning evals. */
const EVALS = ["major", "minor", "minor", "major"].map((size, index) => ({
  id: index + 1,
  prompt: `Write the notes for ${size} release ${index + 1}.`,
  check: "grep -q good out.txt",
}));
const skill = (text, ...flags) => ({
  files: { "notes/SKILL.md": text, "notes/evals/evals.json": JSON.stringify({ evals: EVALS }) },
  args: ["skill", "notes", "--concurrency", "1", ...flags],
});
const addToSkill = (line) => `echo '${line}' >> SKILL.md; echo 'Adds a line on how to write.'`;

/** Claude Code's log of a session on a day of March 2026, in which one command failed. */
function session(day, number, command, error) {
  const id = `session-${day}-${number}`;
  const messages = [
    ["user", "Add discounts to the cart."],
    ["assistant", [{ type: "tool_use", id, name: "Bash", input: { command } }]],
    ["user", [{ type: "tool_result", tool_use_id: id, content: error, is_error: true }]],
    ["assistant", [{ type: "text", text: "I looked." }]],
  ];
  const cwd = `${ROOT}/project`;
  const lines = messages.map(([role, content], index) => {
    const timestamp = new Date(Date.UTC(2026, 2, day, 10, number, index)).toISOString();
    const record = { type: role, sessionId: id, uuid: `${id}-${index}`, cwd, timestamp, message: { role, content } };
    return `${JSON.stringify(record)}\n`;
  });
  return [`.claude/projects/${cwd.replace(/[^a-zA-Z\d]/g, "-")}/${id}.jsonl`, lines.join("")];
}
const reflect = {
  files: { "README.md": "# Shop\n" },
  home: Object.fromEntries(
    [1, 2].flatMap((number) => [
      session(1, number, "npm run migrate", "Exit code 1\nError: connect ECONNREFUSED 127.0.0.1:5432"),
      session(2, number, "python gen.py", "Exit code 127\nbash: python: command not found"),
    ]),
  ),
  before: ["reflect", "--now", "2026-03-02T02:00:00Z"],
  args: ["reflect", "--now", "2026-03-03T02:00:00Z"],
};

const CHORES = `import { Builder, builderRole, defineLoop, Ratchet } from "pawl-loops";

export default defineLoop({
  name: "chores",
  roles: [builderRole],
  async run(run, { args: chores, rules }) {
    const ratchet = await Ratchet.start(run, rules);
    const finished: string[] = [];
    run.fields = { finished };

    for (let round = 1; finished.length < chores.length; round++) {
      const objective = chores[finished.length];
      run.startRound(round);
      const gaveUp = await new Builder(run, ratchet).build(round, { objective });
      if (!gaveUp) finished.push(objective);
      else if (!run.listen(\`round/\${round + 1}\`)) return gaveUp;
    }
    if (!ratchet.standing.holds) return { status: "blocked", reason: "The checks do not hold." };
    return { status: "done", reason: "Every chore is finished, and the checks hold." };
  },
});
`;
const own = {
  files: { ...CHECKED, "chores.ts": CHORES },
  args: ["run", "chores.ts", "Write one.txt", "Write two.txt", "Write three.txt", ...WITH_CHECK],
};

/**
 * By name. `files` are the project's and `home` the home folder's. pawl is run with `before`, `args` and `after`, and
 * `args` make the stored run, which `ends` so. `roles` and `hangsIf` are shell by role, the latter a condition.
 */
export const SCENARIOS = {
  "goal-killed-building": {
    ...goal,
    roles: { builder: inTurn(`${STEER}; ${write("one.txt")}`, "hang") },
    ends: "killed",
  },
  "goal-killed-judging": {
    ...goal,
    roles: { builder: write("one.txt", "two.txt"), judge: "hang" },
    ends: "killed",
  },
  "goal-killed-checking": {
    ...goal,
    home: { "before-checks": "if [ -f two.txt ]; then hang; fi\n" },
    roles: { builder: inTurn(write("one.txt"), write("two.txt")) },
    ends: "killed",
  },
  "goal-killed-tests-first": {
    files: CHECKED,
    args: ["goal", "Add one.txt", "--tests-first", ...WITH_CHECK],
    roles: { "test-writer": "echo 'test -f one.txt' > test/one.sh; echo 'I wrote a test.'", builder: "hang" },
    ends: "killed",
  },
  "goal-blocked": {
    ...goal,
    roles: { builder: inTurn(`${STEER}; ${write("one.txt")}`, GIVE_UP) },
    ends: "blocked",
    after: ["steer", UNREAD_NOTE],
  },
  "goal-finished": { ...goal, roles: { builder: inTurn(write("one.txt"), write("two.txt")) }, ends: "done" },
  "goal-finished-plain-folder": {
    ...goal,
    isPlainFolder: true,
    roles: { builder: write("one.txt", "two.txt") },
    ends: "done",
  },

  "review-killed": { ...review, roles: reviewers("hang"), ends: "killed" },
  "review-blocked": { ...review, roles: reviewers(GIVE_UP), ends: "blocked" },
  "review-finished": { ...review, roles: reviewers(correct("an hour", "three minutes")), ends: "done" },

  "verify-killed-scoring": {
    ...verify,
    roles: { builder: inTurn(`${STEER}; ${write("one.txt")}`, write("two.txt")) },
    hangsIf: { scorer: "[ -f two.txt ]" },
    ends: "killed",
  },
  "verify-blocked": {
    ...verify,
    roles: { builder: inTurn(`${STEER}; ${write("one.txt", "two.txt")}`, GIVE_UP) },
    ends: "blocked",
  },
  "verify-finished": {
    ...verify,
    roles: { builder: inTurn(write("one.txt"), write("two.txt", "three.txt")) },
    ends: "done",
  },

  "iterate-killed-scoring": {
    ...iterate,
    roles: { builder: inTurn(`${STEER}; ${WRITE_ASKED}`, WRITE_ASKED) },
    hangsIf: { scorer: "[ -f two.txt ]" },
    ends: "killed",
  },
  "iterate-killed-planned": {
    files: { "PRD.md": "# Files\n\nPeople want a first file, and after that a second one.\n", "rubric.md": RUBRIC },
    home: { "check.sh": CHECK },
    args: ["iterate", "all", "--prd", "PRD.md", "--rubric", "rubric.md"],
    roles: {
      planner: reply({ summary: "Two files.", requirements: [{ title: "Write one.txt" }, { title: "Write two.txt" }] }),
      builder: inTurn(SET_UP, `${STEER}; ${WRITE_ASKED}`, "hang"),
    },
    ends: "killed",
  },
  "iterate-blocked": {
    ...iterate,
    roles: { builder: inTurn(`${STEER}; ${WRITE_ASKED}`, WRITE_ASKED, GIVE_UP) },
    ends: "blocked",
  },
  "iterate-finished": { ...iterate, roles: { builder: WRITE_ASKED }, ends: "done" },

  // 16 trials measure and 2 screen, so the gate has had two pairs.
  "skill-killed-in-gate": {
    ...skill(SKILL, "--max-trials", "60"),
    roles: { improver: addToSkill(SKILL_RULE) },
    hangsIf: { trial: '[ "$(turn)" -gt 22 ]' },
    ends: "killed",
  },
  // A run goes on after its first candidate only if it can afford a second.
  "skill-killed-after-candidate": {
    ...skill(`${SKILL}Keep it short.\n`, "--max-trials", "80", "--max-rounds", "3"),
    roles: { improver: inTurn(addToSkill("Try hard."), "hang") },
    ends: "killed",
  },
  "skill-blocked": {
    files: { "notes/SKILL.md": SKILL },
    args: ["skill", "notes"],
    roles: { "eval-writer": reply({ evals: EVALS }) },
    ends: "blocked",
  },
  "skill-finished": {
    ...skill(SKILL, "--max-trials", "16"),
    roles: { improver: inTurn(addToSkill(SKILL_RULE), "echo 'No more ideas.'") },
    ends: "done",
  },

  "reflect-killed": { ...reflect, hangsIf: { reflector: '[ "$(turn)" = 2 ]' }, ends: "killed" },
  "reflect-finished": { ...reflect, ends: "done" },

  "own-killed": {
    ...own,
    roles: { builder: inTurn(`${STEER}; ${WRITE_ASKED}`, WRITE_ASKED, "hang") },
    ends: "killed",
  },
  "own-blocked": {
    ...own,
    roles: { builder: inTurn(`${STEER}; ${WRITE_ASKED}`, WRITE_ASKED, GIVE_UP) },
    ends: "blocked",
  },
  "own-finished": { ...own, roles: { builder: WRITE_ASKED }, ends: "done" },
};
