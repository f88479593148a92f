import { z } from "zod";

export const GATE_VERDICTS = ["proven", "harmful", "inconclusive", "invalid"] as const;
export type Verdict = (typeof GATE_VERDICTS)[number];

/** One task, run fresh by both sides. A score lies in 0 to 1, and is `null` where it could not be measured. */
export const pairSchema = z.object({
  task: z.string(),
  incumbent: z.number().nullable(),
  candidate: z.number().nullable(),
  /** How many marks make up a score, where it is not just a pass or a fail. Fixed before the pair is run. */
  marks: z.number().optional(),
});

export type Pair = z.output<typeof pairSchema>;

export interface GateRules {
  /** The most candidates that the run may test. They share one 5% chance of a false proof. */
  finalists: number;
  /** What a stake must be multiplied by, for each finalist. By default 20. */
  odds?: number;
  /** Broken pairs count too. */
  maxPairs: number;
  /** Stop once a proof is out of sight. Never set it to ask whether something harms: that stop comes first. */
  givesUp: boolean;
}

export const gateEvidenceSchema = z.object({
  /** `null` while further pairs are wanted. */
  verdict: z.enum(GATE_VERDICTS).nullable(),
  wins: z.number(),
  losses: z.number(),
  ties: z.number(),
  /** Pairs with a score missing. They count for neither side. */
  broken: z.number(),
  /** The distinct tasks among the sound pairs. A proof holds for tasks like these only. */
  tasks: z.number(),
  /** What a stake of 1 on the candidate has grown to, and one on the incumbent. */
  forGain: z.number(),
  forHarm: z.number(),
  /** What either must reach. */
  threshold: z.number(),
});

export type GateEvidence = z.output<typeof gateEvidenceSchema>;

/** The shares of its wealth that each of four gamblers stakes on one mark. Bold ones find a large gain soon. */
const BETS = [0.3, 0.5, 0.7, 0.9];
/** Marks of one task tend to fall together, so more than these say little more. */
export const MAX_MARKS = 5;
/** A bet on graded scores is paid nearly as well for a small gain as for a large one. Rare, large losses need time to show. */
export const FEWEST_GRADED_PAIRS = 12;
/** Fifths do not add up to the last digit. */
const ROUNDING = 1e-9;
/** Fair bets multiply a stake by 20 at most one time in 20, however long they go on. */
const ODDS = 20;
/** A gate that gives up does so once the stake on the candidate has shrunk to this. */
export const HOPELESS = 0.2;
/** Graded scores move the stake further in one pair, so a good candidate dips lower. */
const HOPELESS_GRADED = 0.05;
const MAX_TIES_IN_A_ROW = 20;
const MAX_BROKEN_IN_A_ROW = 10;

/**
 * The paired gate: what these pairs, in the order in which they were drawn, say of a frozen candidate.
 * It is safe to ask after every pair. The first verdict stands, and later pairs are not looked at.
 */
export function weigh(pairs: readonly Pair[], rules: GateRules): GateEvidence {
  const tally = new PairTally();
  for (const pair of pairs) {
    if (verdictOf(tally, rules)) break;
    tally.add(pair);
  }
  return tally.evidence(rules);
}

export function thresholdOf(finalists: number, odds = ODDS): number {
  return odds * finalists;
}

/** The evidence for a gain after so many clear wins and losses. */
export function evidenceAfter(wins: number, losses: number): number {
  return BETS.reduce((sum, bet) => sum + (1 + bet) ** wins * (1 - bet) ** losses, 0) / BETS.length;
}

function verdictOf(tally: PairTally, { finalists, odds, maxPairs, givesUp }: GateRules): Verdict | null {
  const threshold = thresholdOf(finalists, odds);
  const sound = tally.wins + tally.losses + tally.ties;
  const left = maxPairs - sound - tally.broken;
  // A side that breaks where it would have lost looks better than it is in the pairs that remain.
  const isLopsided = Math.max(tally.candidateBreaks.held, tally.incumbentBreaks.held) >= threshold;
  if (isLopsided || tally.brokenInARow >= MAX_BROKEN_IN_A_ROW) return "invalid";
  const bearsOut = (lead: number): boolean => !tally.isGraded || (sound >= FEWEST_GRADED_PAIRS && lead > ROUNDING);
  if (tally.gain.held >= threshold && bearsOut(tally.lead)) return "proven";
  if (tally.harm.held >= threshold && bearsOut(-tally.lead)) return "harmful";

  // A budget that was too small from the start is spent all the same, for the sake of the figures.
  const atBest = tally.gain.afterWins(left, tally.isGraded ? MAX_MARKS : 1);
  const isOutOfReach = atBest < threshold && evidenceAfter(maxPairs, 0) >= threshold;
  const floor = tally.stake * (tally.isGraded ? HOPELESS_GRADED : HOPELESS);
  const isHopeless = isOutOfReach || tally.gain.held <= floor || tally.tiesInARow >= MAX_TIES_IN_A_ROW;
  if (left > 0 && !(givesUp && isHopeless)) return null;
  return tally.broken > sound ? "invalid" : "inconclusive";
}

/** For a caller that weighs after each of many pairs, and adds none after a verdict. */
export class PairTally {
  wins = 0;
  losses = 0;
  ties = 0;
  broken = 0;
  tiesInARow = 0;
  brokenInARow = 0;
  /** The sum of the candidate's gains. */
  lead = 0;
  isGraded = false;
  /** The stake from which a gate that gives up reckons its losses. */
  stake = 1;
  readonly tasks = new Set<string>();
  readonly gain = new Wealth();
  readonly harm = new Wealth();
  readonly candidateBreaks = new Wealth();
  readonly incumbentBreaks = new Wealth();

  /** Goes on from the pairs of a gate that ended undecided. All of them count, but it does not give up for their sake. */
  static after(pairs: readonly Pair[]): PairTally {
    const tally = new PairTally();
    for (const pair of pairs) tally.add(pair);
    tally.tiesInARow = 0;
    tally.stake = Math.min(tally.gain.held, 1);
    return tally;
  }

  add({ task, incumbent, candidate, marks = 1 }: Pair): void {
    for (const score of [incumbent, candidate]) {
      if (score !== null && !(score >= 0 && score <= 1)) throw new RangeError(`The score ${score} is not in 0 to 1.`);
    }
    if (incumbent === null || candidate === null) {
      const side = Number(candidate === null) - Number(incumbent === null);
      this.candidateBreaks.settle(side);
      this.incumbentBreaks.settle(-side);
      this.broken++;
      this.brokenInARow++;
      return;
    }
    const difference = candidate - incumbent;
    const gained = difference * Math.min(marks, MAX_MARKS);
    this.gain.settle(gained);
    this.harm.settle(-gained);
    this.lead += difference;
    this.isGraded ||= marks > 1;
    this[difference > 0 ? "wins" : difference < 0 ? "losses" : "ties"]++;
    this.tiesInARow = difference === 0 ? this.tiesInARow + 1 : 0;
    this.brokenInARow = 0;
    this.tasks.add(task);
  }

  evidence(rules: GateRules): GateEvidence {
    const { wins, losses, ties, broken, tasks, gain, harm } = this;
    return {
      verdict: verdictOf(this, rules),
      wins,
      losses,
      ties,
      broken,
      tasks: tasks.size,
      forGain: gain.held,
      forHarm: harm.held,
      threshold: thresholdOf(rules.finalists, rules.odds),
    };
  }
}

/** What the gamblers hold, having begun with 1 each. */
class Wealth {
  private readonly stakes = BETS.map((bet) => ({ bet, amount: 1 }));

  settle(marksGained: number): void {
    for (const stake of this.stakes) stake.amount *= payout(stake.bet, marksGained);
  }

  /** Their mean. */
  get held(): number {
    return this.stakes.reduce((sum, { amount }) => sum + amount, 0) / BETS.length;
  }

  /** What it would be, if so many clear wins were still to come. */
  afterWins(wins: number, marks: number): number {
    return this.stakes.reduce((sum, { bet, amount }) => sum + amount * payout(bet, marks) ** wins, 0) / BETS.length;
  }
}

/**
 * `1 ± bet` for one mark, and each further mark multiplies the odds again. A loss takes what the same gain would
 * give, so the bet is fair whenever the two sides are alike.
 */
function payout(bet: number, marksGained: number): number {
  return 1 + Math.tanh(Math.atanh(bet) * marksGained);
}
