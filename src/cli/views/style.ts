import { styleText } from "node:util";
import type { Line } from "../../engine/views/narration.ts";

export type TextStyle = Parameters<typeof styleText>[0];

const TONES: Record<Line["tone"], { mark: string; format: TextStyle | undefined }> = {
  heading: { mark: "", format: "bold" },
  plain: { mark: "    ", format: undefined },
  good: { mark: "  ✓ ", format: "green" },
  bad: { mark: "  ✗ ", format: "red" },
  warning: { mark: "  ! ", format: "yellow" },
};

/** Plain where the stream is no terminal, or `NO_COLOR` is set. */
export function styled(format: TextStyle | undefined, text: string, stream: NodeJS.WriteStream): string {
  return format && stream.isTTY && stream.hasColors() ? styleText(format, text, { stream }) : text;
}

export function formatLine({ tone, text }: Line, stream: NodeJS.WriteStream): string {
  return styled(TONES[tone].format, TONES[tone].mark + text, stream);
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
