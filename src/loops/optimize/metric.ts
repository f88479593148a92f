import { PawlError, type Rules } from "../../api.ts";
import { count } from "../../system/text.ts";
import { type Method, metricNameOf } from "./benchmark.ts";
import { type Gain, percentOf } from "./gain.ts";
import type { Meter } from "./meter.ts";
import { formatQuantity, inUnit, type Quantity } from "./quantity.ts";
import type { Direction } from "./result.ts";

/** What the person wants of the number. */
interface Aim {
  direction: Direction;
  target: Quantity | null;
  /** In percent. */
  minGain: number;
}

/** The loop's input. */
export interface Optimization extends Aim {
  rules: Rules & Required<Pick<Rules, "benchmark">>;
  metricName: string | null;
}

/** The number that a run moves: what counts as enough, and how to speak of it. */
export class Metric {
  readonly name: string;
  readonly unit: string;
  readonly target: number | null;

  constructor(
    readonly aim: Aim,
    { source, unit }: Method,
    private readonly meter: Pick<Meter, "isNoisy">,
  ) {
    this.name = metricNameOf(source);
    this.unit = unit;
    const { target } = aim;
    // A number with no unit could be in any, so a target of 2s says nothing of it.
    const isUnclear = unit === "" && target !== null && !["", "%"].includes(target.unit);
    const converted = target && inUnit(target, unit);
    if (converted === undefined || isUnclear) {
      const problem = `--target is in ${target?.unit}, and the benchmark's number ${unit ? `is in ${unit}` : "has no unit"}.`;
      throw new PawlError("usage", problem, "Give it as a plain number.");
    }
    this.target = converted;
  }

  get isNoisy(): boolean {
    return this.meter.isNoisy;
  }

  meetsTarget(value: number): boolean {
    const { target } = this;
    return target !== null && (this.aim.direction === "maximize" ? value >= target : value <= target);
  }

  /** The step that reaches the target is never a trifle. */
  isTrifle(gain: Gain): boolean {
    const reachesTarget = this.meetsTarget(gain.after) && !this.meetsTarget(gain.before);
    return !reachesTarget && (percentOf(gain)?.value ?? Number.POSITIVE_INFINITY) < this.aim.minGain;
  }

  format(value: number): string {
    return formatQuantity({ value, unit: this.unit }, this.isNoisy ? 4 : 10);
  }

  /** `120 ms → 80 ms, 33.3% better` */
  describe(gain: Gain): string {
    const { before, after, amount } = gain;
    if (amount.value === 0) return `still ${this.format(after)}`;
    const size = this.sizeOf(gain, Math.abs(amount.value));
    return `${this.format(before)} → ${this.format(after)}, ${size} ${amount.value > 0 ? "better" : "worse"}`;
  }

  /** The same, with how well it is known. */
  describeFully(gain: Gain, pairNoun = "pair"): string {
    if (!this.isNoisy) return this.describe(gain);
    const { amount, pairs } = gain;
    const interval = `${this.sizeOf(gain, amount.low)} to ${this.sizeOf(gain, amount.high)}`;
    return `${this.describe(gain)} (95% interval of the gain: ${interval}, from ${count(pairs, pairNoun)})`;
  }

  private sizeOf({ before }: Gain, amount: number): string {
    return before === 0
      ? this.format(amount)
      : formatQuantity({ value: (100 * amount) / Math.abs(before), unit: "%" }, 3);
  }
}
