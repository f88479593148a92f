import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import { inheritedEnvironment } from "../../system/environment.ts";
import { withSlashes } from "../../system/files.ts";
import { PYTHON, pythonOf } from "../../system/python.ts";
import { foldersAbove } from "../paths.ts";
import { textOf } from "./files.ts";
import type { ManifestChange } from "./manifests.ts";
import type { DependencySite, Install } from "./site.ts";

interface PythonProject {
  /** The worktree's root. The other paths are relative to it. */
  root: string;
  folder: string;
  manager: "uv" | "poetry" | undefined;
  /** The copy of the person's environment, if that lies in the project. */
  venv: string | undefined;
}

const groups = z.record(z.string(), z.array(z.unknown())).default({});
const pyproject = z.object({
  project: z.object({ dependencies: z.array(z.unknown()).default([]), "optional-dependencies": groups }).prefault({}),
  "dependency-groups": groups,
});

/** An install for each project whose manifests changed, and for a locked one at hand that has no environment. */
export function pythonInstalls(
  site: DependencySite,
  dependencies: readonly string[],
  changes: readonly ManifestChange[],
): Install[] {
  const root = site.worktree.cwd;
  const venvs = dependencies.filter((path) => isVirtualEnvironment(join(root, path)));
  const owners = changes.map(({ path }) => projectOf(root, venvs, path));
  const changed = new Map(owners.map((project) => [project.folder, project]));
  const installs = [...changed.values()].flatMap((project) => {
    const own = changes.filter((_, index) => owners[index]?.folder === project.folder);
    return project.manager ? lockedInstall(project) : pipInstall(project, own);
  });

  const atHand = projectOf(root, venvs, posix.join(site.configFolder, "pyproject.toml"));
  const hasEnvironment = Boolean(atHand.venv || inheritedEnvironment().VIRTUAL_ENV);
  if (!atHand.manager || hasEnvironment || changed.has(atHand.folder)) return installs;
  // `uv run` and `poetry run` find this environment by themselves, and other commands keep the person's.
  return [{ ...lockedInstall(atHand), activates: undefined, optional: true }, ...installs];
}

export function isVirtualEnvironment(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg"));
}

/** The nearest folder with a lockfile or an environment, or else the root. */
function projectOf(root: string, venvs: readonly string[], path: string): PythonProject {
  const active = venvs.find((venv) => withSlashes(inheritedEnvironment().VIRTUAL_ENV ?? "").endsWith(`/${venv}`));
  for (const folder of foldersAbove(path)) {
    const manager = (["uv", "poetry"] as const).find((name) => existsSync(join(root, folder, `${name}.lock`)));
    const beside = venvs.filter((venv) => posix.dirname(venv) === folder);
    if (manager || beside.length > 0) {
      return { root, folder, manager, venv: beside.find((venv) => venv === active) ?? beside[0] };
    }
  }
  return { root, folder: ".", manager: undefined, venv: active };
}

/** Always names the environment, since the tool would otherwise write to whichever one the person has activated. */
function lockedInstall({ root, folder, manager, venv }: PythonProject): Install {
  const target = venv ?? posix.join(folder, ".venv");
  return {
    folder,
    // An exact sync would remove the extras that the person chose, often with the test runner among them.
    command: manager === "uv" ? ["uv", "sync", "--inexact"] : ["poetry", "install", "--no-interaction"],
    env: {
      VIRTUAL_ENV: venv && join(root, venv),
      CONDA_PREFIX: undefined,
      UV_PROJECT_ENVIRONMENT: join(root, target),
      POETRY_VIRTUALENVS_CREATE: "true",
      POETRY_VIRTUALENVS_IN_PROJECT: "true",
    },
    activates: venv ? undefined : target,
  };
}

function pipInstall({ root, folder, venv }: PythonProject, changes: readonly ManifestChange[]): Install[] {
  const wanted = changes.flatMap(({ path, before, after }) => {
    if (path.endsWith(".txt")) return after ? ["--requirement", posix.relative(`/${folder}`, `/${path}`)] : [];
    const known = requirementsIn(before);
    return requirementsIn(after).filter((requirement) => !known.includes(requirement));
  });
  if (wanted.length === 0) return [];

  const pip = ["-m", "pip", "install", "--disable-pip-version-check", "--no-input"];
  if (!venv) {
    // The person's environment is not ours to change, so the packages go in a folder that is searched before it.
    const activates = posix.join(folder, ".python-packages");
    return [{ folder, command: [PYTHON, ...pip, "--target", join(root, activates), ...wanted], activates }];
  }
  const python = pythonOf(join(root, venv));
  // An environment that uv made has no pip.
  const madeByUv = /^uv = /m.test(textOf(join(root, venv, "pyvenv.cfg")));
  const installer = madeByUv ? ["uv", "pip", "install", "--python", python] : [python, ...pip];
  return [{ folder, command: [...installer, ...wanted] }];
}

/** Every requirement in a pyproject.toml. One that cannot be read has none, and the checks will say why. */
function requirementsIn(text: string): string[] {
  try {
    const { project, "dependency-groups": named } = pyproject.parse(parseToml(text));
    return [project.dependencies, ...Object.values(project["optional-dependencies"]), ...Object.values(named)]
      .flat()
      .filter((entry) => typeof entry === "string");
  } catch {
    return [];
  }
}
