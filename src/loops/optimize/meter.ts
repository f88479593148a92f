import { seeded } from "../../judging/chance.ts";
import { estimateChange, isSound, type NumberPair, type SoundPair, weighNumbers } from "../../judging/gate-number.ts";
import { median } from "../../judging/interval.ts";
import { type Gain, gainOf, percentOf } from "./gain.ts";

/** One run of the benchmark. Each side has a worktree, which stays built for as long as it keeps its commit. */
export interface Turn {
  commit: string;
  side: "a" | "b";
}

export interface Sample {
  /** None for a run that crashed, timed out or printed no number. */
  value: number | null;
  /** Then it completes "The benchmark …". */
  failure: string;
  hasTimedOut: boolean;
  output: string;
}

/** Takes the turns one after the other. */
export type Sampler = (key: string, turns: Turn[], wantsOutput: boolean) => Promise<Sample[]>;

export type Comparison =
  | { verdict: "better" | "worse" | "no-gain"; gain: Gain; value: number; output: string }
  | { verdict: "no-value"; failure: string; output: string };

interface Match {
  incumbent: string;
  candidate: string;
}

type SamplePair = Record<keyof Match, Sample>;

const SURVEY_RUNS = { usual: 4, most: 20 };
/** How many runs in a row must give an exact value. A gain needs more, since some metrics waver only now and then. */
const RUNS_TO_CONFIRM = { gain: 3, loss: 2 };
/** Of a candidate, while nothing else has failed. One may be bad luck. */
const FAILURES_TO_DROP = 2;
/** Fresh pairs come in batches. Halfway through each the two change worktrees, in case one of those is faster. */
const FINAL_BATCHES = [10, 10, 20];
const WITH_WARM_UPS = 1.2;
const FINAL_PAIRS = { exact: 2, usual: 20 };
/** In points, on either side. A gain that is known so closely needs only one batch. */
const CLOSE_ENOUGH = 1;

const NOT_RUN: Sample = { value: null, failure: "was not run", hasTimedOut: false, output: "" };

/** Decides which of two commits has the better number, and by how much. */
export class Meter {
  private side: Turn["side"] = "a";
  /** Whether the benchmark has failed on files that are known to be sound. */
  private isFlaky = false;

  constructor(
    private readonly sample: Sampler,
    /** 1 where more is better. */
    private readonly sign: 1 | -1,
    /** Once a commit has given two values, it stays so. */
    public isNoisy: boolean,
    private readonly seed: string,
  ) {}

  /**
   * The values of a commit that has been run once already. They also show whether the metric is noisy. It takes more of
   * them while `isOpen`.
   */
  async survey(
    key: string,
    commit: string,
    isOpen = (_: number[]) => false,
  ): Promise<{ values: number[]; last: Sample }> {
    const values: number[] = [];
    let last = NOT_RUN;
    for (let runs = 0; values.length < SURVEY_RUNS[isOpen(values) ? "most" : "usual"]; runs++) {
      if (last.hasTimedOut || runs - values.length >= SURVEY_RUNS.usual) break;
      [last = NOT_RUN] = await this.sample(`${key}/${runs + 1}`, [{ commit, side: this.side }], true);
      if (last.value === null) this.isFlaky = true;
      else values.push(last.value);
    }
    this.isNoisy ||= varies(values);
    return { values, last };
  }

  async hasValue(key: string, commit: string): Promise<boolean> {
    const [sample = NOT_RUN] = await this.sample(key, [{ commit, side: this.side }], false);
    return sample.value !== null;
  }

  /** `known` is the value that the incumbent has had, if it has been measured. */
  async compare(key: string, match: Match, known: number | null): Promise<Comparison> {
    const warmUp = await this.warmUp(`${key}/warm-up`, match);
    const samples = [warmUp];
    const pairs: NumberPair[] = [];
    for (;;) {
      const values = samples.map(({ value }) => value);
      const isHopeless = warmUp.hasTimedOut || samples.length > FAILURES_TO_DROP;
      if ((isHopeless && values.every((value) => value === null)) || this.failsAlone(values)) return noValue(samples);

      const { pair, sound } = await this.addPair(key, match, pairs, known);
      samples.push(pair.candidate);
      const gated = weighNumbers(pairs, this.sign);
      if (gated === "invalid") return noValue([...samples, pair.incumbent]);
      if (sound.length === 0) continue;
      const gain = this.gainIn(sound);
      const value = median(sound.map(({ candidate }) => candidate));
      const agreeing = sound.length + Number(warmUp.value === value);
      const isConfirmed = !this.isNoisy && agreeing >= RUNS_TO_CONFIRM[gain.amount.value > 0 ? "gain" : "loss"];
      if (!isConfirmed && gated === null) continue;
      const isBetter = gain.amount.value > 0 && (isConfirmed || gated === "proven");
      const isWorse = sound.every(({ incumbent, candidate }) => this.sign * (candidate - incumbent) < 0);
      return { verdict: isBetter ? "better" : isWorse ? "worse" : "no-gain", gain, value, output: warmUp.output };
    }
  }

  /** For when a candidate has become the incumbent, so that it stays where it is built. */
  changeSides(): void {
    this.side = opposite(this.side);
  }

  /**
   * The gain of the result over the start, from pairs that had no part in choosing it. Nothing, where too few gave
   * values. It takes no more than `maxPairs`, unless that is too few to tell anything.
   */
  async confirm(key: string, start: string, result: string, maxPairs: number): Promise<Gain | null> {
    const match = { incumbent: start, candidate: result };
    const pairs: NumberPair[] = [];
    let gain: Gain | null = null;
    for (const size of FINAL_BATCHES) {
      if (gain && (isSettled(gain, pairs.length) || (pairs.length + size) * WITH_WARM_UPS > maxPairs)) break;
      for (let taken = 0; taken < size; taken++) {
        if (pairs.length === 0 || taken === size / 2) {
          this.changeSides();
          await this.pair(`${key}/warm-up/${pairs.length + 1}`, match);
        }
        const { sound } = await this.addPair(key, match, pairs, null);
        if (!this.isNoisy && sound.length >= FINAL_PAIRS.exact) return this.gainIn(sound);
      }
      const sound = pairs.filter(isSound);
      if (sound.length <= pairs.length / 2 || this.failsAlone(pairs.map(({ candidate }) => candidate))) return null;
      gain = this.gainIn(sound);
    }
    return gain;
  }

  /** A first run fills caches, so it decides nothing. Where noise matters, the incumbent has cooled down too. */
  private async warmUp(key: string, match: Match): Promise<Sample> {
    if (this.isNoisy) return (await this.pair(key, match, true)).candidate;
    const [sample = NOT_RUN] = await this.sample(key, [{ commit: match.candidate, side: opposite(this.side) }], true);
    return sample;
  }

  private async pair(key: string, { incumbent, candidate }: Match, wantsOutput = false): Promise<SamplePair> {
    const turns = [
      { commit: incumbent, side: this.side },
      { commit: candidate, side: opposite(this.side) },
    ];
    const inOrder = <Item>(two: Item[]): Item[] => (seeded(this.seed, key)() < 0.5 ? two : two.toReversed());
    const [ofIncumbent = NOT_RUN, ofCandidate = NOT_RUN] = inOrder(await this.sample(key, inOrder(turns), wantsOutput));
    return { incumbent: ofIncumbent, candidate: ofCandidate };
  }

  /** Adds a pair to `pairs`, and learns from it what kind of benchmark this is. */
  private async addPair(
    key: string,
    match: Match,
    pairs: NumberPair[],
    known: number | null,
  ): Promise<{ pair: SamplePair; sound: SoundPair[] }> {
    const pair = await this.pair(`${key}/pair/${pairs.length + 1}`, match);
    pairs.push({ incumbent: pair.incumbent.value, candidate: pair.candidate.value });
    const sound = pairs.filter(isSound);
    const ofIncumbent = [...(known === null ? [] : [known]), ...sound.map(({ incumbent }) => incumbent)];
    this.isNoisy ||= varies(ofIncumbent) || varies(sound.map(({ candidate }) => candidate));
    this.isFlaky ||= pair.incumbent.value === null;
    return { pair, sound };
  }

  private failsAlone(values: (number | null)[]): boolean {
    return !this.isFlaky && values.filter((value) => value === null).length >= FAILURES_TO_DROP;
  }

  private gainIn(pairs: SoundPair[]): Gain {
    const [{ incumbent: before = 0, candidate: value = 0 } = {}] = pairs;
    const change = this.isNoisy ? estimateChange(pairs) : { before, after: { value, low: value, high: value } };
    return gainOf(change, this.sign, pairs.length);
  }
}

function isSettled(gain: Gain, pairs: number): boolean {
  const percent = percentOf(gain);
  const isClose = percent !== null && percent.high - percent.low <= 2 * CLOSE_ENOUGH;
  return gain.amount.low > 0
    ? isClose || pairs >= FINAL_PAIRS.usual
    : pairs >= FINAL_PAIRS.usual && gain.amount.value <= 0;
}

function noValue(samples: Sample[]): Comparison {
  const { failure, output } = samples.find(({ value }) => value === null) ?? NOT_RUN;
  return { verdict: "no-value", failure, output };
}

function varies(values: number[]): boolean {
  return new Set(values).size > 1;
}

function opposite(side: Turn["side"]): Turn["side"] {
  return side === "a" ? "b" : "a";
}
