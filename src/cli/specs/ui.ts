import { InvalidArgumentError } from "commander";
import { flag } from "../flags.ts";
import type { CommandSpec } from "./spec.ts";

export const ui: CommandSpec[] = [
  {
    usage: "ui",
    summary: "serve a live dashboard of this project's runs and memory",
    example: "pawl ui --port 4800",
    flags: [flag("--port <n>", "the port on 127.0.0.1 (default: any that is free)").argParser(port)],
    load: () => import("../commands/ui.ts"),
  },
];

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a port from 0 to 65535.");
  return Number(text);
}
