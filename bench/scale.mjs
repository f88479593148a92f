import { inScratch } from "./support.mjs";

/** Plays every role at next to no cost, so that the time is pawl's. */
const AGENT = `case $PAWL_ROLE in
builder) echo $$ > "work-$$.txt"; echo Done.;;
critic*) echo '{"findings": []}';;
audit-planner) echo '{"areas": [], "dimensions": []}';;
scorer) ids=$(grep -o '"enum":\\[[^]]*' "$PAWL_SCHEMA" | head -1 | cut -d[ -f2)
  echo "{\\"findings\\": [], \\"criteria\\": [$(echo "$ids" | sed 's/"[^"]*"/{"id": &, "met": "yes", "evidence": ""}/g')]}";;
*) echo Done.;;
esac`;

const times = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));
const code = (kilobytes) =>
  Object.fromEntries(
    times(kilobytes / 10, (index) => [`src/${index}.js`, `const value = ${index};\n`.padStart(50).repeat(200)]),
  );
const tasks = (amount) => ({ "tasks.md": times(amount, (index) => `- [ ] Build part ${index}\n`).join("") });

/** `job` gives the files and the arguments for a size, and `holds` shows that the whole of it was done. */
const JOBS = [
  {
    what: "goal, rounds",
    usual: 10,
    job: (size) => [{}, ["goal", "work", "--check", "false", "--max-rounds", `${size}`]],
    holds: (result, size) => result.rounds === size,
  },
  { what: "review, kB of code", usual: 2000, job: (size) => [code(size), ["review", "src"]] },
  { what: "verify --deep, kB of code", usual: 1000, job: (size) => [code(size), ["verify", "--deep"]] },
  {
    what: "skill, trials",
    usual: 200,
    job: (size) => [
      {
        "notes/SKILL.md": "---\nname: notes\ndescription: Writes notes.\n---\nBe brief.\n",
        "notes/evals/evals.json": JSON.stringify(times(10, (id) => ({ id, prompt: "Write.", check: "true" }))),
      },
      ["skill", "notes", "--measure", "--max-trials", `${size}`],
    ],
    holds: (result, size) => result.trials === size,
  },
  {
    what: "iterate, requirements built",
    usual: 5,
    job: (size) => [tasks(size), ["iterate", "all", "--check", "true", "--no-optimize"]],
  },
  { what: "iterate, requirements read", usual: 1000, job: (size) => [tasks(size), ["iterate", "--dry-run"]] },
];

export async function measure() {
  const rows = [];
  for (const job of JOBS) {
    const [usual, large] = [await costOf(job, job.usual), await costOf(job, 10 * job.usual)];
    const describe = ({ ms, peakMegabytes }) => `${(ms / 1000).toFixed(1)} s, ${peakMegabytes.toFixed(0)} MB`;
    rows.push({
      what: `${job.what}: ${10 * job.usual} against ${job.usual}`,
      target: "≤ 10× the time",
      measured: `${(large.ms / usual.ms).toFixed(1)}× (${describe(large)} against ${describe(usual)})`,
    });
  }
  return rows;
}

function costOf({ job, holds = ({ status }) => status === "done" }, size) {
  const [files, args] = job(size);
  return inScratch(({ write, pawl }) => {
    write({
      ...files,
      "pawl.yaml": JSON.stringify({ agent: "sh", agents: { sh: { type: "command", command: ["sh", "-c", AGENT] } } }),
    });
    const { stdout, ...cost } = pawl([...args, "--json"], { exitCodes: [0, 1] });
    if (!holds(JSON.parse(stdout), size))
      throw new Error(`pawl ${args.join(" ")} did not do the job: ${stdout.slice(0, 500)}`);
    return cost;
  });
}
