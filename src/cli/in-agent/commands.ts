import type { AgentCommand } from "../../agents/profile.ts";
import { fillTemplate } from "../../system/template.ts";
import flagTemplate from "./flag.md";
import loopTemplate from "./loop.md";

const LOOPS = {
  goal: {
    job: "build until the checks hold and a judge finds the objective met",
    hint: "OBJECTIVE [--check COMMAND]",
    advice:
      "The objective is one argument, and must make sense without this conversation. If neither the request nor pawl.yaml names a check, add the project's test command with `--check`.",
  },
  review: {
    job: "review code or documents with four critics, and fix what they find",
    hint: "[PATH]... [--diff REF] [--no-fix]",
    advice: "With no path it reviews the current changes. What the work is for goes in `--goal`.",
  },
  verify: {
    job: "raise the app's score against a rubric to a target",
    hint: "[--prd FILE] [--rubric FILE] [--target N]",
    advice: "It needs no arguments.",
  },
  skill: {
    job: "measure a skill, and keep only the edits that are proven to help",
    hint: "DIR [--measure]",
    advice: "It needs the skill's folder. Add `--yes` or `--adopt` only if the request does.",
  },
  iterate: {
    job: "build an app from its task file, and improve the workflow that builds it",
    hint: "all|ID... [--prd FILE]",
    advice: "It needs `all` or the ids of requirements. If the request has neither, ask.",
  },
  reflect: {
    job: "learn from the agents' logs, and update their memory",
    hint: "[--since 24h] [--dry-run]",
    advice: "It needs no arguments.",
  },
};

export const AGENT_COMMANDS: AgentCommand[] = [
  ...Object.entries(LOOPS).map(([name, { job, hint, advice }]) => ({
    name: `pawl-${name}`,
    description: `Have pawl ${job}`,
    hint,
    runs: [name, "follow"],
    prompt: (request: string) => `${fillTemplate(loopTemplate, { name, job, advice, request })}\n`,
  })),
  {
    name: "pawl-flag",
    description: "Record a mistake of the agent's, for pawl to learn from",
    hint: "[WHAT WENT WRONG]",
    runs: ["flag"],
    prompt: (request) => `${fillTemplate(flagTemplate, { request })}\n`,
  },
];
