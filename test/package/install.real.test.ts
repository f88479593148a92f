import { once } from "node:events";
import { cpSync, existsSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox, repositoryRoot } from "../support/sandbox.ts";

const INSTALL = ["install", "--engine-strict", "--prefer-offline", "--no-audit", "--no-fund"];

/** npm keeps the person's own settings, since it needs their registry. pawl itself only ever runs in the sandbox. */
function npm(cwd, ...args) {
  const isFromScript = (name) => /^npm_(package|lifecycle|config_(local_)?prefix)/.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isFromScript(name)));
  return execa("npm", args, { cwd, env, extendEnv: false });
}

/** A repository of the files as they are now, committed or not. */
async function copyOfCheckout() {
  const copy = createSandbox();
  const { stdout } = await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: repositoryRoot,
  });
  const files = stdout.split("\0").filter((path) => path !== "" && existsSync(join(repositoryRoot, path)));
  for (const path of files) cpSync(join(repositoryRoot, path), join(copy.project, path));
  copy.commit();
  return copy;
}

/** `folder` is where `pawl-loops` resolves. */
async function expectToWork(user, program, folder) {
  expect(user.run(program, ["demo"])).toContain("done: The checks hold");

  const ui = execa(program, ["ui"], { cwd: user.project, env: user.env, extendEnv: false, reject: false });
  onTestFinished(() => void ui.kill());
  const [address] = String(await once(ui.stdout, "data")).split("\n");
  expect(await (await fetch(address)).text()).toContain("<script");

  const imports =
    'Promise.all([import("pawl-loops"), import("pawl-loops/testing")]).then((all) => console.log(all.flatMap(Object.keys).join()))';
  expect(user.run("node", ["-e", imports], { cwd: folder }).split(",")).toEqual([
    ...[
      "Builder",
      "PawlError",
      "Ratchet",
      "builderRole",
      "defineLoop",
      "defineRole",
      "defineScratchVenue",
      "defineVenue",
      "goal",
      "isExhaustion",
      "iterate",
      "optimize",
      "reflect",
    ],
    ...["resume", "review", "runLoop", "skill", "verify", "z", "scriptedAgent"],
  ]);
}

test("the tarball installs in under 30 MB, and works, types included", async () => {
  const copy = await copyOfCheckout();
  // The build is the one under test, so it is packed as it is.
  cpSync(join(repositoryRoot, "dist"), join(copy.project, "dist"), { recursive: true });
  copy.write({ "scripts/prepare.mjs": "" });
  const tarball = (await npm(copy.project, "pack", "--silent")).stdout.trim();
  const user = createSandbox();
  user.write({ "package.json": '{ "type": "module" }' });
  // As the README has it. The tarball is built already, and npm would warn of the script that builds it.
  const { stderr } = await npm(user.project, ...INSTALL, "--ignore-scripts", join(copy.project, tarball));
  expect(stderr).not.toMatch(/warn (install-scripts|deprecated)/);

  const modules = join(user.project, "node_modules");
  const bytes = readdirSync(modules, { recursive: true }).reduce(
    (sum, path) => sum + 512 * lstatSync(join(modules, path)).blocks,
    0,
  );
  expect(bytes).toBeLessThan(30e6);
  const pawl = join(modules, ".bin/pawl");
  await expectToWork(user, pawl, user.project);

  cpSync(join(repositoryRoot, "examples"), user.project, { recursive: true });
  user.write({
    "wrong.ts":
      'import { verify } from "pawl-loops";\n// @ts-expect-error\nconst text: string = (await verify()).scores;\n// @ts-expect-error\nverify({ target: text });',
    "pawl.yaml": "executor: { type: temporal, remote: origin }",
  });
  const types = ["--types", "node", "--typeRoots", join(repositoryRoot, "node_modules/@types"), "--skipLibCheck"];
  const sources = ["burn-down.ts", "second-opinion.ts", "wrong.ts"];
  user.run(join(repositoryRoot, "node_modules/.bin/tsc"), [
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    ...types,
    ...sources,
  ]);
  expect(() => user.run(pawl, ["worker"])).toThrow("npm install @temporalio/client");
});

test("it installs globally from a git address, and works", async () => {
  const [copy, user] = [await copyOfCheckout(), createSandbox()];
  const prefix = join(user.root, "prefix");
  await npm(
    user.project,
    ...INSTALL,
    "--global",
    "--install-links",
    "--prefix",
    prefix,
    `git+${pathToFileURL(copy.project)}`,
  );
  await expectToWork(user, join(prefix, "bin/pawl"), join(prefix, "lib"));
});
