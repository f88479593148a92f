import { asFields, asText, asTexts } from "../system/fields.ts";
import type { ToolCall } from "./log-events.ts";

const SHELL_TOOL = /^(?:bash|powershell|shell|exec|exec_command|shell_command|local_shell|run_shell_command)$/i;

export function callOf(name: unknown, parameters: unknown): ToolCall {
  const tool = asText(name) || "tool";
  const input = asFields(parameters);
  return { tool, input, command: SHELL_TOOL.test(tool) ? commandLine(input.command ?? input.cmd) : undefined };
}

/** The calls that await their results. */
export class PendingCalls {
  private readonly calls = new Map<unknown, ToolCall>();

  add(id: unknown, call: ToolCall): void {
    this.calls.set(id, call);
  }

  /** A result's call may be missing, on a torn line for one. */
  take(id: unknown, toolName?: unknown): ToolCall {
    const call = this.calls.get(id);
    this.calls.delete(id);
    return call ?? callOf(toolName, {});
  }
}

/** The exit code that the first group of `marker` finds in a tool's output, and the output without the marker. */
export function splitExitCode(output: string, marker: RegExp): { text: string; exitCode: number | undefined } {
  const code = marker.exec(output)?.[1];
  return code ? { text: output.replace(marker, ""), exitCode: Number(code) } : { text: output, exitCode: undefined };
}

function commandLine(command: unknown): string {
  if (typeof command === "string") return command;
  const words = asTexts(command);
  return /^-(?:l?c|Command)$/.test(words.at(-2) ?? "") ? asText(words.at(-1)) : words.join(" ");
}
