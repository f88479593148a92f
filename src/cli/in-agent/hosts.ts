import { join } from "node:path";
import { stringify } from "yaml";
import { agentFolders } from "../../config/folders.ts";
import type { AgentCommand } from "./commands.ts";

/** An agent as the host of commands: where it looks for them, and in what format. */
export interface Host {
  agent: string;
  title: string;
  /** What is typed before a command's name. */
  sigil: string;
  projectFolder: string;
  userFolder: string;
  /** By path from either folder. */
  files(command: AgentCommand): Record<string, string>;
}

const folders = agentFolders();

/** A loop costs money, so wherever a model could start a command by itself, it is told not to. */
export const HOSTS: Host[] = [
  {
    agent: "claude",
    title: "Claude Code",
    sigil: "/",
    projectFolder: ".claude/skills",
    userFolder: join(folders.claude, "skills"),
    files: ({ name, description, hint, runs, prompt }) => ({
      [`${name}/SKILL.md`]: markdown(prompt("$ARGUMENTS"), {
        name,
        description,
        "argument-hint": hint,
        "disable-model-invocation": true,
        "allowed-tools": runs.map((subcommand) => `Bash(pawl ${subcommand} *)`).join(", "),
      }),
    }),
  },
  {
    agent: "codex",
    title: "Codex",
    sigil: "$",
    // Not `.agents/skills`, which Gemini CLI and OpenCode read too, and would then have each command twice.
    projectFolder: ".codex/skills",
    userFolder: join(folders.codex, "skills"),
    files: ({ name, description, prompt }) => ({
      [`${name}/SKILL.md`]: markdown(prompt("the rest of their message."), { name, description }),
      [`${name}/agents/openai.yaml`]: stringify({ policy: { allow_implicit_invocation: false } }),
    }),
  },
  {
    agent: "gemini",
    title: "Gemini CLI",
    sigil: "/",
    projectFolder: ".gemini/commands",
    userFolder: join(folders.gemini, "commands"),
    files: ({ name, description, prompt }) => ({
      [`${name}.toml`]: `description = ${JSON.stringify(description)}\nprompt = '''\n${prompt("{{args}}")}'''\n`,
    }),
  },
  {
    agent: "opencode",
    title: "OpenCode",
    sigil: "/",
    projectFolder: ".opencode/commands",
    userFolder: join(folders.opencode, "commands"),
    files: ({ name, description, prompt }) => ({ [`${name}.md`]: markdown(prompt("$ARGUMENTS"), { description }) }),
  },
];

function markdown(body: string, frontMatter: Record<string, unknown>): string {
  return `---\n${stringify(frontMatter, { lineWidth: 0 })}---\n\n${body}`;
}
