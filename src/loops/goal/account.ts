import type { Builder } from "../../api.ts";
import { escaped, oneLine } from "../../system/text.ts";
import { defused } from "../../workspace/github/references.ts";

const MAX_ROUNDS = 10;
const MAX_LENGTH = 1000;

/** What the builders have said of the work that was kept. It is for people, and never reaches the judge. */
export class Account {
  private readonly said = new Map<number, string>();

  note(round: number, { verdict, delivery }: Builder["latest"]): void {
    // A pull request carries it.
    const words = escaped(defused(endOf(delivery.reply)));
    if (verdict === "kept" && words) this.said.set(round, words);
  }

  /** For the report. */
  get section(): string {
    const { said } = this;
    const quotes = [...said].slice(-MAX_ROUNDS).map(([round, words]) => `> Round ${round}: ${words}`);
    return quotes.length > 0 ? ["## The change, in the builder's words", ...quotes].join("\n\n") : "";
  }
}

/** A builder sums up last. It is cut between paragraphs, since a secret without its start would not be masked. */
function endOf(reply: string): string {
  const [last = "", ...earlier] = reply
    .trim()
    .split(/\n\s*\n/)
    .reverse();
  let end = last;
  for (const paragraph of earlier) {
    if (paragraph.length + end.length >= MAX_LENGTH) break;
    end = `${paragraph} ${end}`;
  }
  return oneLine(end, MAX_LENGTH);
}
