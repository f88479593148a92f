// Simulated benchmarks, for the very code with which `pawl optimize` decides.

const NOISE = 0.03;

/** Box and Muller's. */
function normal(chance) {
  return Math.sqrt(-2 * Math.log(1 - chance())) * Math.cos(2 * Math.PI * chance());
}

/** Each makes a machine: a function from a true value to what one run shows. */
export const MACHINES = {
  steady: (chance) => (value) => value * (1 + NOISE * normal(chance)),
  /** Its load wanders by 1% a run, and one run in 20 takes up to twice as long. */
  busy(chance) {
    let load = 0;
    return (value) => {
      load += 0.01 * normal(chance);
      return value * Math.exp(load) * (1 + NOISE * normal(chance)) * (chance() < 0.05 ? 1 + chance() : 1);
    };
  },
  /** It looks exact in four runs of five. */
  fitful: (chance) => (value) => (chance() < 0.2 ? value * (1 + NOISE * normal(chance)) : value),
};

/** One round of an idea that truly gains so many percent, by pawl and by "keep it if it is lower". */
export async function simulate({ Meter, percentOf, seeded }, machine, gain, seed) {
  const measure = MACHINES[machine](seeded(machine, gain, seed));
  const truth = { start: 100, idea: 100 - gain };
  let runs = 0;
  const sampler = async (_, turns) => {
    runs += turns.length;
    return turns.map(({ commit }) => ({ value: measure(truth[commit]), failure: "", hasTimedOut: false, output: "" }));
  };
  const meter = new Meter(sampler, -1, false, `${seed}`);
  const { values } = await meter.survey("survey", "start");
  runs = 0;
  const { verdict } = await meter.compare("round", { incumbent: "start", candidate: "idea" }, values[0]);
  const round = { isKept: verdict === "better", runs };
  const final = round.isKept ? await meter.confirm("final", "start", "idea", Number.POSITIVE_INFINITY) : null;
  const [before, after] = [measure(truth.start), measure(truth.idea)];
  return {
    ...round,
    reported: final && percentOf(final),
    naive: { isKept: after < before, reported: 100 * (1 - after / before) },
  };
}
