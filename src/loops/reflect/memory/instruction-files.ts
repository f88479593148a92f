import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { agentFolders } from "../../../config/folders.ts";
import { parseJson } from "../../../system/text.ts";
import { readBytes } from "./bytes.ts";
import { isGlobal, type Place } from "./place.ts";

export const PERSONAL_FILE = ".claude/rules/pawl.md";

/** The agents whose instructions pawl can write to. Claude Code is last: what it reads depends on the others' files. */
export const REACHABLE_AGENTS = ["codex", "openclaw", "opencode", "pi", "gemini", "claude"] as const;

type Agent = (typeof REACHABLE_AGENTS)[number];

const geminiSettings = z.object({ context: z.object({ fileName: z.union([z.string(), z.array(z.string())]) }) });

/** The files that these agents read at the start of a session. None is a new one that would hide another. */
export function instructionFiles(place: Place, agents: readonly string[], shared: boolean): string[] {
  const files = new Set<string>();
  for (const agent of REACHABLE_AGENTS.filter((known) => agents.includes(known))) {
    const { read, usual } = isGlobal(place) ? userFiles(agent, place.home) : projectFiles(agent, place, shared);
    const file = read.find((path) => existsSync(path) || files.has(path)) ?? usual;
    files.add(file);
    // The team's Claude Code reads that file, but a CLAUDE.local.md hides it from this person's.
    const isHidden =
      agent === "claude" && file.endsWith("AGENTS.md") && existsSync(join(place.home, "CLAUDE.local.md"));
    if (isHidden) files.add(join(place.home, PERSONAL_FILE));
  }
  return [...files];
}

/** An agent reads the first of `read` that exists. */
interface Choice {
  read: string[];
  usual: string;
}

function projectFiles(agent: Agent, place: Place, shared: boolean): Choice {
  const choice = (usual: string, ...read: string[]): Choice => ({
    usual: join(place.home, usual),
    read: read.map((name) => join(place.home, name)),
  });
  switch (agent) {
    case "claude":
      return shared ? choice("CLAUDE.md", "CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md") : choice(PERSONAL_FILE);
    case "codex":
      return choice("AGENTS.md", "AGENTS.override.md");
    case "opencode":
    case "pi":
      return choice("AGENTS.md", "AGENTS.md", "CLAUDE.md");
    case "openclaw":
      return choice("AGENTS.md");
    case "gemini": {
      const names = geminiNames(join(place.home, ".gemini")) ?? geminiNames(agentFolders().gemini) ?? [];
      return choice(names[0] ?? "GEMINI.md", ...names);
    }
  }
}

function userFiles(agent: Agent, home: string): Choice {
  const folder = agentFolders()[agent];
  const usual = join(folder, "AGENTS.md");
  switch (agent) {
    case "claude":
      return { read: [], usual: join(folder, "rules", "pawl.md") };
    case "codex":
      return { read: [join(folder, "AGENTS.override.md")], usual };
    case "opencode":
      return { read: [usual, join(home, ".claude", "CLAUDE.md")], usual };
    case "pi":
      return { read: [], usual };
    case "openclaw":
      return { read: [], usual: join(folder, "workspace", "AGENTS.md") };
    case "gemini":
      return { read: [], usual: join(folder, geminiNames(folder)?.[0] ?? "GEMINI.md") };
  }
}

/** Only plain names of Markdown files: a repository's settings must not send pawl to write elsewhere. */
function geminiNames(folder: string): string[] | undefined {
  const settings = geminiSettings.safeParse(parseJson(readBytes(join(folder, "settings.json")).toString()));
  return settings.data && [settings.data.context.fileName].flat().filter((name) => /^[\w.-]+\.md$/i.test(name));
}
