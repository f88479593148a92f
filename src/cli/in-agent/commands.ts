import type { AgentCommand } from "../../agents/profile.ts";
import { FURTHER_COMMANDS, LOOPS } from "../../loops/catalog.ts";
import { fillTemplate } from "../../system/template.ts";
import loopTemplate from "./loop.md";

export const AGENT_COMMANDS: AgentCommand[] = [
  ...LOOPS.map(({ name, summary, inAgent: { job = summary, hint, advice } }) => ({
    name: `pawl-${name}`,
    description: `Have pawl ${job}`,
    hint,
    runs: [name, "follow"],
    prompt: (request: string) => `${fillTemplate(loopTemplate, { name, job, advice, request })}\n`,
  })),
  ...FURTHER_COMMANDS.flatMap(({ name, inAgent }): AgentCommand | [] => {
    if (!inAgent) return [];
    const { description, hint, template } = inAgent;
    const prompt = (request: string): string => `${fillTemplate(template, { request })}\n`;
    return { name: `pawl-${name}`, description, hint, runs: [name], prompt };
  }),
];
