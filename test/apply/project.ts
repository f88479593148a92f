import { join } from "node:path";
import { withShellAgent } from "../cli/shell-agent.ts";

export { GOAL } from "../cli/shell-agent.ts";

const GH = `#!/bin/sh\ncat > "$HOME/gh-body"; echo https://example.com/pull/1\n`;

/** A project in which the person can commit, and open a pull request on a remote beside it. */
export function publishable(agent, options = {}) {
  const project = withShellAgent(agent, options);
  const remote = join(project.root, "remote.git");
  project.write({ ".gitconfig": "[user]\nname = Ada\nemail = ada@example.com\n", "../bin/gh": GH }, project.home);
  project.git("init", "--bare", remote);
  project.git("remote", "add", "origin", remote);
  project.git("push", "--set-upstream", "origin", "main");
  const inRemote = (...args) => project.git("--git-dir", remote, ...args);
  return {
    ...project,
    inRemote,
    /** All that a refusal has to leave as it was. */
    world: () => [
      project.git("for-each-ref"),
      project.git("status", "--short"),
      project.git("diff", "HEAD"),
      inRemote("for-each-ref"),
    ],
  };
}
