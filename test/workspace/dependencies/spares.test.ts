import { existsSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contentsOf, createProject, playRounds, probed, requiring } from "./rounds.ts";

const PACKAGES = ["edited", "deleted", "swapped", "linked", "untouched"];

function installedProject() {
  const sandbox = createProject();
  sandbox.link("ln");
  sandbox.commit({ ".gitignore": "node_modules\n", "member/index.js": "module.exports = 'member';" });
  sandbox.write(
    Object.fromEntries(PACKAGES.map((name) => [`node_modules/${name}/index.js`, "module.exports = 'true';"])),
  );
  symlinkSync(join(sandbox.project, "member"), join(sandbox.project, "node_modules/member"));
  const state = join(sandbox.home, ".local/state/pawl");
  const copies = () => readdirSync(state, { recursive: true }).filter((path) => path.endsWith("untouched/index.js"));
  return { ...sandbox, state, copies };
}

const PATCH = `cd node_modules
touch -r edited/index.js ../time; printf "module.exports = 'fake';" >edited/index.js; touch -r ../time edited/index.js
rm -r deleted; mkdir added; cp edited/index.js added; echo '{"main":"../added"}' >untouched/package.json
mv swapped old; cp -r edited swapped; rm -r linked; ln -s edited linked; rm member; ln -s edited member`;

test("a later run takes over the copies, and nothing that a builder or a check did to them", async () => {
  const project = installedProject();
  const before = contentsOf(join(project.project, "node_modules"));
  const identity =
    'node -p \'const { ino, ctimeMs } = fs.statSync("node_modules/untouched/index.js"); ino + " " + ctimeMs\'';

  const first = await playRounds(project, { probe: `${identity}; test -e round && (${PATCH})`, rounds: [PATCH] });
  const second = await playRounds(project, {
    probe: `${identity}; ${requiring(...PACKAGES, "added", "member")}`,
    rounds: ["sed -i.bak s/member/changed/ member/index.js"],
  });

  const seen = [second.checks[0], second.agent[1], second.checks[1]].map((text) => text.split("\n"));
  const asInstalled = [...PACKAGES.map(() => "true"), "no added"];
  expect(seen.map((lines) => lines.slice(1))).toEqual(
    ["member", "member", "changed"].map((last) => [...asInstalled, last]),
  );
  expect([seen[0][0], seen[1][0]].sort()).toEqual([first.checks[0], first.agent[1]].sort());
  expect(contentsOf(join(project.project, "node_modules"))).toEqual(before);
});

test("they follow what the person has installed since, even files that are older than the copy", async () => {
  const project = installedProject();
  project.write({ "older/index.js": "module.exports = 'next';" }, project.root);
  await playRounds(project, { probe: "" });
  for (const name of ["swapped", "deleted"]) rmSync(join(project.project, "node_modules", name), { recursive: true });
  renameSync(join(project.root, "older"), join(project.project, "node_modules/swapped"));
  project.write({ "node_modules/edited/index.js": "module.exports = 'next';" });

  const { checks, agent } = await playRounds(project, { probe: requiring("edited", "swapped", "deleted") });

  expect([checks[0], agent[1]]).toEqual(Array(2).fill("next\nnext\nno deleted"));
});

test("three runs leave as many copies as one, and clean --all none", async () => {
  const project = installedProject();
  const counts = [];
  for (const _ of Array(3)) {
    await playRounds(project, { probe: "" });
    counts.push(project.copies().length);
  }
  expect(counts).toEqual([2, 2, 2]);

  await project.command(["clean", "--all"]);
  expect(project.copies()).toEqual([]);
});

test("the person's own folder is never taken for a copy, though a link leads there", async () => {
  const project = installedProject();
  project.commit({ "app/main.js": "" });
  project.write({ "app/node_modules/own/index.js": "" });

  await playRounds(project, { probe: "", rounds: [`rm -r app; ln -s "${project.project}/app" app`] });

  expect(existsSync(join(project.project, "app/node_modules/own/index.js"))).toBe(true);
});

test("a resume with another `copy` gives the builder's worktree those files", async () => {
  const project = createProject();
  project.commit({ ".gitignore": "*.key\n" });
  project.write({ "a.key": "", "b.key": "" });
  await playRounds(project, { probe: "ls *.key", rounds: ["", ""], config: { copy: ["a.key"] }, maxRounds: 1 });
  project.write({ "pawl.yaml": project.read("pawl.yaml").replace("a.key", "b.key") });

  await project.pawlJson(["resume", "--max-rounds", "3"]);

  expect(probed(project, 2).agent.slice(1)).toEqual(["a.key", "b.key"]);
});
