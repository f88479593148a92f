import { nested } from "../execution.ts";

/** The suites that are open in a listing which indents each level by two spaces, starting from two. */
export class Outline {
  private readonly titles: string[] = [];

  open(indent: string, title: string): void {
    const depth = indent.length / 2 - 1;
    if (Number.isInteger(depth) && depth <= this.titles.length) this.titles.splice(depth, Infinity, title);
  }

  nameOf(indent: string, title: string): string {
    this.titles.splice(indent.length / 2 - 1);
    return nested(...this.titles, title);
  }
}
