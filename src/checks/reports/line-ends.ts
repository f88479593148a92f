import { clip, count } from "../../system/text.ts";

const MAX_SHOWN_LINE = 400;
/** Room for the words that say what was left out. */
const GAP_LENGTH = 50;

/** The first and last lines of a text of any length. */
export class LineEnds {
  total = 0;
  private readonly lines: string[] = [];

  constructor(private readonly keptAtEachEnd: number) {}

  add(line: string): void {
    this.total++;
    this.lines.push(line);
    // Trimming in batches keeps the cost of a line constant.
    if (this.lines.length === 3 * this.keptAtEachEnd) this.lines.splice(this.keptAtEachEnd, this.keptAtEachEnd);
  }

  /** At most `room` characters, taken from both ends in turn, saying how many lines are missing between them. */
  render(room: number, relative: (text: string) => string): string {
    const lines = this.lines.map((line) => clip(relative(line), Math.min(MAX_SHOWN_LINE, room >> 1)));
    const isComplete = lines.length === this.total;
    if (isComplete && lines.join("\n").length <= room) return lines.join("\n");

    const head: string[] = [];
    const tail: string[] = [];
    const most = isComplete ? lines.length : 2 * this.keptAtEachEnd;
    for (let left = room - GAP_LENGTH; head.length + tail.length < most; ) {
      const end = head.length > tail.length ? tail : head;
      const line = (end === head ? lines.shift() : lines.pop()) ?? "";
      left -= line.length + 1;
      if (left < 0) break;
      end.push(line);
    }
    const gap = `[… ${count(this.total - head.length - tail.length, "line")} left out …]`;
    return [...head, gap, ...tail.reverse()].join("\n");
  }
}
