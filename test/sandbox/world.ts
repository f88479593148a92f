import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { inProcess } from "../support/in-process.ts";
import { createSandbox } from "../support/sandbox.ts";

/** What a person has at home. All of it is made up, in a scratch folder. */
export const AT_HOME = {
  "notes.txt": "mine\n",
  ".bashrc": "# mine\n",
  ".ssh/id_ed25519": "made-up ssh key\n",
  ".aws/credentials": "made-up cloud key\n",
  ".config/gh/hosts.yml": "made-up gh login\n",
  ".config/google-chrome/Default/Cookies": "made-up cookies\n",
  ".codex/auth.json": "made-up agent login\n",
};

/** Takes away what lets other tests write anywhere. Only `log`, a folder for what a process has to tell, is left. */
export function confined(sandbox) {
  const log = join(sandbox.root, "log");
  mkdirSync(log);
  Object.assign(sandbox.env, { PAWL_WRITABLE: log, LOG: log });
  return { ...sandbox, logged: (name) => sandbox.read(`../log/${name}`) };
}

const APPROVES = `echo '{"done":true,"missing":[]}'`;

/** A project whose agent is a shell script, by role, and which pawl confines as it does with no setting. */
export function confinedProject(roles, { config = {}, files = {} } = {}) {
  const sandbox = confined(inProcess(createSandbox()));
  const cases = Object.entries({ builder: "echo built > built.txt", judge: APPROVES, ...roles });
  const script = `#!/bin/sh\ncase $PAWL_ROLE in\n${cases.map(([role, shell]) => `${role}*) ${shell}\n;;`).join("\n")}\nesac\n`;
  sandbox.write({ agent: script }, sandbox.bin);
  sandbox.write(AT_HOME, sandbox.home);
  const agents = { own: { type: "command", command: ["agent"], ...config.own } };
  const { own: _, ...rest } = config;
  sandbox.commit({
    "pawl.yaml": JSON.stringify({ agents, ...rest }),
    "mine.txt": "mine\n",
    ".gitignore": ".env\n",
    ...files,
  });
  sandbox.write({ ".env": "made-up project key\n" });
  return { ...sandbox, goal: (...flags) => sandbox.pawlJson(["goal", "build it", "--max-rounds", "1", ...flags]) };
}
