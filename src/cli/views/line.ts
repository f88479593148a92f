import type { Line } from "../../engine/views/narration.ts";
import { styled, type TextStyle } from "../../system/terminal.ts";

const TONES: Record<Line["tone"], { mark: string; format: TextStyle | undefined }> = {
  heading: { mark: "", format: "bold" },
  plain: { mark: "    ", format: undefined },
  good: { mark: "  ✓ ", format: "green" },
  bad: { mark: "  ✗ ", format: "red" },
  warning: { mark: "  ! ", format: "yellow" },
};

export function formatLine({ tone, text }: Line, stream: NodeJS.WriteStream): string {
  return styled(TONES[tone].format, TONES[tone].mark + text, stream);
}
