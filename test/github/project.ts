import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import which from "which";
import { withShellAgent } from "../cli/shell-agent.ts";
import { HOST, startGitHub } from "./server.ts";

export const GH = which.sync("gh", { nothrow: true });

/** In place of ssh: `git@HOST:acme/app.git` is a folder of the test's. */
const SSH = `#!/bin/sh\ncd "$HOME/../remotes" && exec sh -c "git \${2#git-}"\n`;

/**
 * A clone of acme/app, with the real gh and a server for it. `builder` is a line of shell, which has the issue's
 * number in `$N`, and by default writes a file of that name.
 */
export async function onGitHub(issues, { builder = "", type = "command", config = {}, files = {} } = {}) {
  const github = await startGitHub();
  github.issues.push(...issues);
  onTestFinished(() => expect(github.strays).toEqual([]));
  const agent = `[ "$1" = --version ] && exit
    prompt=$(cat); N=$(echo "$prompt" | sed -n 's/^Issue \\([0-9]*\\):.*/\\1/p' | head -1)
    printf '%s\\n' "$prompt" > "$HOME/../prompt-$N"; echo "$N" >> "$HOME/../calls"
    ${builder}
    echo "$N" > "file$N"; touch done`;
  const project = withShellAgent("", {
    files,
    config: { agents: { mine: { type, command: ["sh", "-c", agent, "agent"] } }, ...config },
  });
  Object.assign(project.env, github.env, {
    GIT_SSH_COMMAND: join(project.bin, "remote-shell"),
    GIT_SSH_VARIANT: "simple",
  });
  project.link("gh", GH);
  project.write({ "remote-shell": SSH }, project.bin);
  project.write({ ".gitconfig": "[user]\nname = Ada\nemail = ada@example.com\n" }, project.home);
  const folderOf = (name) => join(project.root, "remotes", `${name}.git`);
  function addRemote(remote, name) {
    project.git("init", "--bare", folderOf(name));
    project.git("remote", "add", remote, `git@${HOST}:${name}.git`);
    project.git("push", "--set-upstream", remote, "main");
  }
  addRemote("origin", "acme/app");
  const noted = (name) => (existsSync(join(project.root, name)) ? readFileSync(join(project.root, name), "utf8") : "");
  return {
    ...project,
    github,
    addRemote,
    inRemote: (args, name = "acme/app") => project.git("--git-dir", folderOf(name), ...args),
    noted,
    /** The issue of each call so far. */
    calls: () => noted("calls").split("\n").filter(Boolean).map(Number),
    goal: (...args) => project.pawlJson(["goal", "--no-judge", ...args]),
  };
}

export const statusesOf = ({ issues }) => issues.map(({ number, status }) => `${number} ${status}`);
