import { styleText } from "node:util";

export type TextStyle = Parameters<typeof styleText>[0];

/** Plain where the stream is no terminal, or `NO_COLOR` is set. */
export function styled(format: TextStyle | undefined, text: string, stream: NodeJS.WriteStream): string {
  return format && stream.isTTY && stream.hasColors() ? styleText(format, text, { stream }) : text;
}

/** Rows with their columns lined up. */
export function table(rows: readonly string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}
