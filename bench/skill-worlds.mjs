// The skill loop and the engine as they are, with a simulated executor in place of agents and files.
import { importSources } from "./sources.mjs";

export const EVALS = 12;
export const MAX_TRIALS = 200;

const MODULES = [
  ...["loops/skill/loop", "judging/chance", "config/schema", "system/redact"],
  ...[
    "open-run",
    "listener",
    "steps",
    "replay",
    "records/recorder",
    "records/state",
    "budget",
    "halt",
    "calls/role",
  ].map((name) => `engine/${name}`),
];

export const loadPawl = () => importSources(MODULES.map((name) => `src/${name}.ts`));

/** One whole run on the default limits: how it ended, the edits that the skill ends with, and what was spent. */
export async function simulate(pawl, world, seed) {
  const { executor, truth } = executorOf(world, pawl.seeded(world.what, seed));
  const skill = { name: "simulated", main: "SKILL.md", isWorkflow: false };
  const input = {
    skill,
    typedPath: "simulated",
    agentFlags: [],
    ofTriggers: false,
    onlyMeasures: world.onlyMeasures ?? false,
    retest: null,
    maxTrials: null,
    seed,
  };
  const run = runOf(pawl, input, executor, { ...pawl.DEFAULT_LIMITS, ...world.limits });
  const { status } = await pawl.skillLoop.run(run, input).catch((error) => {
    if (!(error instanceof pawl.Halt)) throw error;
    return error.outcome;
  });
  if (truth.trials > MAX_TRIALS) throw new Error(`${truth.trials} trials were run.`);

  // An outage scored either way would show as a pair, or a trial, more than the agent answered.
  const { trials, brokenTrials, candidates, worth } = run.fields;
  const weighed = candidates.reduce((sum, { wins, losses, ties }) => sum + wins + losses + ties, 0);
  const scoredOutages = Math.max(
    trials - brokenTrials - (truth.trials - truth.outages),
    weighed - truth.answersToFinalists(candidates),
    0,
  );
  return { ...truth, status, worth, scoredOutages };
}

/** The usual rule on the same budget: run every eval once with each edit, and keep it if the score rose. */
export function simulateNaively(pawl, { what, rate, down = 0 }, seed) {
  const chance = pawl.seeded(what, seed, "naive");
  const score = (edits) =>
    Array.from({ length: EVALS }).filter(() => chance() >= down && chance() < rate(edits)).length;
  let best = { edits: [], score: score([]) };
  for (let round = 1; round <= Math.min(pawl.DEFAULT_LIMITS.maxRounds, MAX_TRIALS / EVALS - 1); round++) {
    const edits = [...best.edits, round];
    const next = { edits, score: score(edits) };
    if (next.score > best.score) best = next;
  }
  return best;
}

/**
 * A version's id is the list of its edits. The improver never runs out of ideas. With `marks`, a grader rules on so
 * many expectations, each met by chance at the version's rate, unless `earned` says how many are.
 */
function executorOf(world, chance) {
  const { rate, without = 0.2, down = 0, evals = EVALS, marks, prices = {}, spread = 0 } = world;
  const editsOf = (id) => id.split(".").slice(1).map(Number);
  const answers = new Map();
  const truth = {
    edits: [],
    trials: 0,
    outages: 0,
    dollars: 0,
    answersToFinalists: (candidates) => candidates.reduce((sum, { id }) => sum + (answers.get(id) ?? 0), 0),
  };
  const drawn = (odds) => Array.from({ length: marks ?? 1 }).filter(() => chance() < odds).length;
  const earned = (edits) => world.earned?.(edits, chance) ?? drawn(rate(edits));
  const ids = Array.from({ length: marks ?? 0 }, (_, index) => `e${index + 1}`);
  /** A call that would cost more than its share is cut off there, as a CLI does. */
  const billed = (role, { maxCostUsd = Infinity }, reply, found) => {
    const price = (prices[role] ?? 0) * (1 + spread * (2 * chance() - 1));
    const usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: Math.min(price, maxCostUsd) };
    truth.dollars += usage.costUsd;
    if (price <= maxCostUsd) return { result: { kind: "answered", reply, usage }, found: found?.(usage) };
    return { result: { kind: "failed", failure: { kind: "budget", message: "over" }, usage }, found: null };
  };
  let round = 0;

  const tasks = {
    "examine-skill": () => ({
      version: { id: "0", text: "" },
      learning: { rounds: [], olderEdits: [] },
      warnings: [],
      waiting: [],
      own: { candidates: [], adoptions: 0 },
      promising: null,
      evidence: null,
      evals: Array.from({ length: evals }, (_, id) => ({
        id: `${id}`,
        name: "",
        prompt: "",
        expectedOutput: "",
        fixtures: [],
        expectations: ids,
        check: marks ? null : "true",
        shouldTrigger: null,
      })),
    }),
    "call/trial"(input) {
      const { version } = input.setting;
      truth.trials++;
      const blank = { fault: null, reply: "", actions: [], outputs: [], usedSkill: null, tokens: 0, ms: 0 };
      if (chance() < down) {
        truth.outages++;
        const usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: 0 };
        const result = { kind: "failed", failure: { kind: "crash", message: "down" }, usage };
        return { result, found: { ...blank, fault: { by: "outage", reason: "down" } } };
      }
      answers.set(version, (answers.get(version) ?? 0) + 1);
      const met = version === null ? drawn(without) : earned(editsOf(version));
      const check = marks ? null : { kind: met ? "passed" : "failed", output: "" };
      return billed("trial", input, "", ({ costUsd }) => ({ ...blank, reply: `I met ${met}.`, check, costUsd }));
    },
    call(input) {
      const met = Number(/I met (\d+)/.exec(input.question.prompt)[1]);
      const expectations = ids.map((id, index) => ({ id, passed: index < met }));
      return billed("grader", input, JSON.stringify({ expectations }));
    },
    "call/improver": (input) =>
      billed("improver", input, "", () => {
        const version = { id: `${input.setting.draft}.${++round}`, text: "" };
        return { kind: "edit", id: `${round}`, summary: "An edit.", isCut: false, version };
      }),
    "settle-candidate"({ candidate }) {
      if (candidate.verdict === "proven") truth.edits = editsOf(candidate.id);
      return [];
    },
    "record-learning": () => null,
  };
  const execute = async (task, { input }) => (task.name === "gauges" ? task.run() : tasks[task.name](input));
  return { truth, executor: { execute } };
}

/** A run whose journal and files go nowhere. */
function runOf(pawl, input, executor, limits) {
  const home = "/nonexistent";
  const config = pawl.configSchema.parse({
    agent: "simulated",
    agents: { simulated: { type: "command", command: ["none"] } },
  });
  const prompts = Object.fromEntries(pawl.skillLoop.roles(input).map((role) => [role.name, pawl.promptOf(role, home)]));
  const started = {
    type: "run-started",
    run: "simulated",
    objective: "",
    input,
    config,
    prompts,
    limits,
    unpriced: [],
  };
  const journal = { entries: [started], repair: () => false, append() {} };
  const records = { run: "simulated", project: { home }, folder: home, foldersWritten: [] };
  const recorder = new pawl.Recorder(records, journal, undefined, new pawl.Secrets([]), () => {});
  // The journal goes nowhere, so there is nothing to mask.
  recorder.record = (event) => pawl.advance(recorder.state, event);
  const { signal } = new AbortController();
  const steps = new pawl.Steps(recorder, new pawl.Replay([]), executor, signal);
  const listener = new pawl.Listener(recorder, steps, []);
  const run = pawl.openRun(pawl.skillLoop, { recorder, steps, listener, signal });
  run.save = () => {};
  return run;
}
