/** The rest of a longer record is dropped, so that it counts as torn. */
const MAX_RECORD_LINES = 100_000;

/**
 * Splits an indented `{ …, "messages": [ … ] }` into records as its lines come: first all that precedes the messages,
 * then each message. A JSON string holds no line break, so a line's first and last characters tell the depth.
 */
export class JsonDocument {
  private depth = 0;
  private isInMessages = false;
  private held: string[] = [];
  private firstLine = 1;

  constructor(private readonly onRecord: (raw: string, line: number) => void) {}

  push(line: string, number: number): void {
    const text = line.trim();
    if (text.startsWith("}") || text.startsWith("]")) this.depth--;
    const depth = this.depth;
    if (text.endsWith("{") || text.endsWith("[")) this.depth++;

    if (this.isInMessages && (depth < 2 || (text === "" && this.held.length === 0))) return;
    if (this.held.length === 0) this.firstLine = number;
    if (this.held.length < MAX_RECORD_LINES) this.held.push(line);
    if (this.isInMessages) {
      if (this.depth === 2) this.flush();
    } else if (depth === 1 && /^"messages": ?\[$/.test(text)) {
      this.held.push("]}");
      this.isInMessages = true;
      this.flush();
    } else if (this.depth === 0) this.flush();
  }

  /** Hands over what is held, which is torn if the file ends here. */
  flush(): void {
    const raw = this.held.join("\n").trimEnd();
    this.held = [];
    if (raw) this.onRecord(raw.endsWith(",") ? raw.slice(0, -1) : raw, this.firstLine);
  }
}
