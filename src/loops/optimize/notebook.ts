import { z } from "zod";
import { PawlError, type Run } from "../../api.ts";
import { deviation, median } from "../../judging/interval.ts";
import { detailsOf, highlightsOf } from "./account.ts";
import { findMethod, type Method, methodSchema, samplerOf } from "./benchmark.ts";
import { type Gain, gainSchema, percentOf } from "./gain.ts";
import { Meter } from "./meter.ts";
import { Metric, type Optimization } from "./metric.ts";
import { isTime } from "./quantity.ts";
import { type Experiment, experimentSchema, type OptimizeFields } from "./result.ts";

const FILE = "experiments.json";

const notesSchema = z.object({
  method: methodSchema,
  isNoisy: z.boolean(),
  /** The value of the person's files. */
  start: z.number(),
  experiments: z.array(experimentSchema),
  /** What fresh pairs have shown of the checkpoint. No gain, where too few of them gave values. */
  final: z.object({ tree: z.string(), gain: gainSchema.nullable() }).nullable(),
});

type Notes = z.output<typeof notesSchema>;

/** The checkpoint's value when it was last taken, and what the benchmark printed. */
interface Best {
  value: number;
  output: string;
}

/** The result of a run that has ended before its first value. */
export function unmeasured({ direction, rules }: Optimization): OptimizeFields {
  const unknown = { before: null, after: null, target: null, gain: null, gainPercent: null };
  return { metric: { name: "", unit: "", direction, noisy: rules.benchmark.isTimed, ...unknown }, experiments: [] };
}

/** All that has been measured. It keeps the run's result up to date, and outlasts a restart. */
export class Notebook {
  private constructor(
    private readonly run: Run,
    private readonly notes: Notes,
    readonly meter: Meter,
    readonly metric: Metric,
    public best: Best,
  ) {}

  /** Measures the person's files, or after a restart the checkpoint. */
  static async open(run: Run, input: Optimization, checkpoint: { commit: string; tree: string }): Promise<Notebook> {
    const { rules, metricName, direction } = input;
    const saved = await run.saved(FILE, notesSchema);
    const method = saved?.method ?? (await findMethod(run, rules.benchmark, metricName));
    const sampler = samplerOf(run, rules.benchmark, method, direction === "minimize");
    const isNoisy = saved?.isNoisy ?? rules.benchmark.isTimed;
    const meter = new Meter(sampler, direction === "maximize" ? 1 : -1, isNoisy, run.id);
    const metric = new Metric(input, method, meter);

    // The first run of these files was before the restart, and what it had warmed is cold.
    if (run.restart) await meter.hasValue("benchmark/warm-up", checkpoint.commit);
    const straddlesTarget = (some: number[]): boolean => new Set(some.map((one) => metric.meetsTarget(one))).size > 1;
    const { values, last } = await meter.survey("benchmark/survey", checkpoint.commit, straddlesTarget);
    if (values.length < 2) {
      const hint = "It has to work more often than not, and on the files as they are.";
      throw new PawlError("usage", `The benchmark ran once, and then ${last.failure}.\n${last.output}`.trim(), hint);
    }
    const value = median(values);
    const notes = saved ?? { method, isNoisy, start: value, experiments: [], final: null };
    if (notes.final?.tree !== checkpoint.tree) notes.final = null;
    const notebook = new Notebook(run, notes, meter, metric, { value, output: last.output });
    const noise = meter.isNoisy
      ? `and noisy, by about ${metric.format(Number(deviation(values).toPrecision(2)))}. Each idea has to win in pairs of runs`
      : "the same in every run";
    run.tell("benchmark", "info", `${metric.name}: ${metric.format(value)}, ${noise}.`);
    if (direction === "maximize" && isTime({ value, unit: metric.unit })) {
      run.tell("benchmark/longer", "warning", "The number is a time, and --maximize keeps what makes it longer.");
    }
    if (!saved) notebook.chart(0, value, true, "The start");
    notebook.publish();
    return notebook;
  }

  /** Of the checkpoint. */
  get value(): number {
    return this.best.value;
  }

  get start(): number {
    return this.notes.start;
  }

  get experiments(): readonly Experiment[] {
    return this.notes.experiments;
  }

  /** None until the checkpoint has been held against the start. */
  get final(): Notes["final"] {
    return this.notes.final;
  }

  /** The last round that has been entered. */
  get lastRound(): number {
    return this.experiments.at(-1)?.round ?? 0;
  }

  get method(): Method {
    return this.notes.method;
  }

  /** `best` is for one that was kept. */
  record(experiment: Experiment, best?: Best): void {
    const { round, value, idea, reason } = experiment;
    this.notes.experiments = [...this.experiments, experiment];
    if (best) {
      this.best = best;
      this.notes.final = null;
      this.meter.changeSides();
    }
    this.chart(round, value, best !== undefined, `${idea}: ${reason}`);
    this.publish();
  }

  conclude(tree: string, gain: Gain | null): void {
    this.notes.final = { tree, gain };
    if (gain) this.best = { ...this.best, value: gain.after };
    this.publish();
  }

  private chart(round: number, value: number | null, isKept: boolean, label: string): void {
    const { name, unit, target, aim } = this.metric;
    const point = { round, name, unit, direction: aim.direction, target, value, isKept, label };
    this.run.report(`round/${round}`, { type: "measured", ...point });
  }

  private publish(): void {
    const { run, notes, metric } = this;
    const { name, unit, target, isNoisy, aim } = metric;
    const gain = notes.final?.gain;
    notes.isNoisy = isNoisy;
    const fields: OptimizeFields = {
      metric: {
        ...{ name, unit, direction: aim.direction, noisy: isNoisy, target },
        before: gain?.before ?? notes.start,
        after: gain?.after ?? this.value,
        gain: gain?.amount ?? null,
        gainPercent: gain ? percentOf(gain) : null,
      },
      experiments: notes.experiments,
    };
    run.fields = fields;
    run.highlights = highlightsOf(metric, fields, gain);
    run.details = detailsOf(metric, fields, gain);
    run.save(FILE, JSON.stringify(notes, null, 2));
  }
}
