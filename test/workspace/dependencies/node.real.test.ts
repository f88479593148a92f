import { rmSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { describe, expect, test } from "vitest";
import { repositoryRoot } from "../../support/sandbox.ts";
import { changedBy, contentsOf, createProject, playRounds, REGRESS, requiring, spyOn } from "./rounds.ts";

const json = JSON.stringify;

/** A package whose module and command both tell its version. Returns the specifier that installs it. */
function pack(sandbox, name, version) {
  const folder = join(sandbox.root, "packed", `${name}-${version}`);
  sandbox.write(
    {
      "package.json": json({ name, version, bin: { [name]: "cli.js" } }),
      "index.js": `module.exports = "${name} ${version}";`,
      "cli.js": "#!/usr/bin/env node\nconsole.log(require(process.argv[2]));",
    },
    join(folder, "package"),
  );
  // `npm pack` is far slower.
  execaSync("tar", ["-czf", "package.tgz", "package"], { cwd: folder });
  return `file:${join(folder, "package.tgz")}`;
}

function createNodeProject(files) {
  const sandbox = createProject();
  sandbox.link("pnpm", join(repositoryRoot, "node_modules/pnpm/bin/pnpm.cjs"));
  sandbox.write({ ".gitignore": "node_modules\n", ...files(sandbox) });
  return sandbox;
}

describe.each(["npm", "pnpm"])("with %s", (manager) => {
  function installed(files) {
    const sandbox = createNodeProject(files);
    sandbox.run(manager, ["install"]);
    sandbox.commit();
    return sandbox;
  }
  const withLeft = (sandbox) => ({
    "package.json": json({ name: "app", version: "1.0.0", dependencies: { left: pack(sandbox, "left", "1.0.0") } }),
  });

  test("workspace links and commands lead to the worktree, and the original cannot be damaged", async () => {
    const sandbox = installed((sandbox) => ({
      ...(manager === "pnpm" && { "pnpm-workspace.yaml": "packages: [packages/*]" }),
      "package.json": json({ private: true, workspaces: ["packages/*"] }),
      "packages/lib/package.json": json({ name: "lib", version: "1.0.0" }),
      "packages/lib/index.js": 'module.exports = "old lib";',
      "packages/app/package.json": json({
        name: "app",
        scripts: { show: "left left && node -p \"require('lib')\"" },
        dependencies: { lib: manager === "pnpm" ? "workspace:*" : "*", left: pack(sandbox, "left", "1.0.0") },
      }),
    }));
    const before = contentsOf(join(sandbox.project, "node_modules"));

    const { result, checks } = await playRounds(sandbox, {
      probe: `cd packages/app; ${manager} run --silent show; grep -rl "${sandbox.project}" node_modules ../../node_modules 2>&-`,
      rounds: [
        `echo 'module.exports = "new lib";' >packages/lib/index.js; cd packages/app
         echo 'module.exports = "edited";' >"$(node -p 'require.resolve("left")')"`,
      ],
    });

    expect(result.status).toBe("done");
    expect(checks).toEqual(["left 1.0.0\nold lib", "left 1.0.0\nnew lib"]);
    expect(contentsOf(join(sandbox.project, "node_modules"))).toEqual(before);
  });

  test("dependencies follow the lockfile, through a rollback too", async () => {
    const sandbox = installed(withLeft);
    const [left2, right] = [pack(sandbox, "left", "2.0.0"), pack(sandbox, "right", "1.0.0")];

    const { result, agent, checks } = await playRounds(sandbox, {
      probe: requiring("left", "right"),
      rounds: [`${manager} add ${left2}; ${REGRESS}`, `${manager} add ${right}`, ""],
    });

    expect(result.status).toBe("done");
    expect(checks[1]).toBe("left 2.0.0\nno right");
    expect(agent[2]).toBe("left 1.0.0\nno right");
    expect([checks[2], agent[3], checks[3]]).toEqual(Array(3).fill("left 1.0.0\nright 1.0.0"));
  });

  test("an edit to a member's package.json alone is installed, and changes no other tracked file", async () => {
    const sandbox = installed(() => ({
      ...(manager === "pnpm" && { "pnpm-workspace.yaml": "packages: [packages/*]" }),
      "package.json": json({ private: true, workspaces: ["packages/*"] }),
      "packages/app/package.json": json({ name: "app" }),
    }));
    const manifest = json({ name: "app", dependencies: { right: pack(sandbox, "right", "1.0.0") } });

    const { result, checks } = await playRounds(sandbox, {
      probe: `cd packages/app; ${requiring("right")}`,
      rounds: [`echo '${manifest}' >packages/app/package.json`, ""],
    });

    expect(checks).toEqual(["no right", "right 1.0.0", "right 1.0.0"]);
    expect(changedBy(sandbox, result)).toEqual(["packages/app/package.json"]);
  });

  test("a link out of the project resolves, also after an install", async () => {
    const sandbox = installed((sandbox) => {
      const sibling = {
        "package.json": json({ name: "sibling", version: "1.0.0", bin: "cli.js" }),
        "index.js": 'module.exports = "module";',
        "cli.js": '#!/usr/bin/env node\nconsole.log("command");',
      };
      sandbox.write(sibling, join(sandbox.root, "sibling"));
      const protocol = manager === "pnpm" ? "link" : "file";
      return { "package.json": json({ dependencies: { sibling: `${protocol}:../sibling` } }) };
    });

    const { checks } = await playRounds(sandbox, {
      probe: `${requiring("sibling", "right")}; node_modules/.bin/sibling`,
      rounds: [`npm pkg set dependencies.right=${pack(sandbox, "right", "1.0.0")}`],
    });

    expect(checks).toEqual(["module\nno right\ncommand", "module\nright 1.0.0\ncommand"]);
  });

  test("a fresh clone gets its dependencies, and the person's folder does not", async () => {
    const sandbox = installed(withLeft);
    rmSync(join(sandbox.project, "node_modules"), { recursive: true });

    const { agent, checks } = await playRounds(sandbox, { probe: requiring("left") });

    expect([checks[0], agent[1], checks[1]]).toEqual(Array(3).fill("left 1.0.0"));
    expect(sandbox.exists("node_modules")).toBe(false);
  });
});

test("a version bump, a new script, a fixture and a tool's cache cause no install and no new copy", async () => {
  const sandbox = createNodeProject((sandbox) => ({
    "package.json": json({ name: "app", version: "1.0.0", dependencies: { left: pack(sandbox, "left", "1.0.0") } }),
  }));
  sandbox.run("npm", ["install"]);
  sandbox.commit();
  const npmCalls = spyOn(sandbox, "npm", join(sandbox.bin, "npm"));

  const { result, checks } = await playRounds(sandbox, {
    probe: "ls node_modules/.cache; mkdir -p node_modules/.cache/warm",
    rounds: [
      `npm version minor --no-git-tag-version; npm pkg set scripts.hello=true
       mkdir -p data/fixtures/a; echo '{"dependencies":{"imaginary":"1"}}' >data/fixtures/a/package.json`,
    ],
  });

  expect(changedBy(sandbox, result)).toEqual(["data/fixtures/a/package.json", "package-lock.json", "package.json"]);
  expect(checks[1]).toBe("warm");
  expect(npmCalls().filter((call) => call.startsWith("install"))).toEqual([]);
});

test("a package that the agent installs without saving never reaches the checks, and is taken away", async () => {
  const sandbox = createNodeProject((sandbox) => ({
    "package.json": json({ dependencies: { left: pack(sandbox, "left", "1.0.0") } }),
  }));
  sandbox.run("npm", ["install"]);
  sandbox.commit();

  const { agent, checks } = await playRounds(sandbox, {
    probe: requiring("left"),
    rounds: [`npm install --no-save ${pack(sandbox, "left", "2.0.0")}; ${REGRESS}`, ""],
  });

  expect([checks[1], agent[2]]).toEqual(["left 1.0.0", "left 1.0.0"]);
});

test("a brand-new package is installed, and its node_modules is not committed though nothing ignores it", async () => {
  const sandbox = createProject();
  sandbox.commit({ "README.md": "" });
  const manifest = json({ dependencies: { left: pack(sandbox, "left", "1.0.0") } });

  const { result, checks } = await playRounds(sandbox, {
    probe: `cd web && ${requiring("left")}`,
    rounds: [`mkdir web; cd web; echo '${manifest}' >package.json; npm install --no-package-lock`, ""],
  });

  expect(checks.slice(1)).toEqual(["left 1.0.0", "left 1.0.0"]);
  expect(changedBy(sandbox, result)).toEqual(["web/package.json"]);
});

test("a dependency that cannot be installed is no success", async () => {
  const sandbox = createNodeProject(() => ({ "package.json": "{}" }));
  sandbox.commit();

  const { result } = await playRounds(sandbox, {
    probe: "true",
    rounds: ["npm pkg set dependencies.missing=file:missing.tgz"],
  });

  expect(result.exitCode).toBe(1);
});

test("an install that the person never needed may fail", async () => {
  const sandbox = createNodeProject(() => ({ "package.json": json({ dependencies: { gone: "file:gone.tgz" } }) }));
  sandbox.commit();

  const { result } = await playRounds(sandbox, { probe: "true" });

  expect(result.status).toBe("done");
});
