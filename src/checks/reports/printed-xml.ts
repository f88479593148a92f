import { MAX_XML_BYTES } from "./junit.ts";

const ROOT_START = /^(?:<\?xml[^>]*>)?<(testsuites?)(?:[\s>]|$)/;

/** Picks JUnit documents out of a check's output. */
export class PrintedXml {
  readonly documents: string[] = [];
  private open?: { text: string; closingTag: string; source: unknown };
  private length = 0;

  /** `source` tells apart the programs whose lines are interleaved. */
  line(text: string, source: unknown): void {
    if (this.length > MAX_XML_BYTES) return;
    const root = this.open ? undefined : ROOT_START.exec(text)?.[1];
    if (root) this.open = { text: "", closingTag: `</${root}>`, source };
    if (!this.open || this.open.source !== source) return;

    this.open.text += `${text}\n`;
    this.length += text.length + 1;
    // One that is too long is handed on as it is, to be refused with a reason.
    if (text.includes(this.open.closingTag) || this.length > MAX_XML_BYTES) {
      this.documents.push(this.open.text);
      this.open = undefined;
    }
  }
}
