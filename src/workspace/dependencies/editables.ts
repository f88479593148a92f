import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, posix, relative } from "node:path";
import { inheritedEnvironment } from "../../system/environment.ts";
import { isWithin, listFolder } from "../../system/files.ts";
import { startProcess } from "../../system/process.ts";
import { PYTHON } from "../../system/python.ts";
import { foldersAbove } from "../paths.ts";
import { textOf } from "./files.ts";
import type { DependencySite, ProcessBounds } from "./site.ts";

const PACKAGE_FILES = ["pyproject.toml", "setup.py", "setup.cfg"];
const PRINT_SITES = "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep='\\n')";

/**
 * The folders of the project from which the Python on PATH imports editable installs. An environment outside the
 * project is not copied, and would go on importing the person's code unless PYTHONPATH put the worktree's first.
 */
export async function findOutsideEditables(site: DependencySite, bounds: ProcessBounds): Promise<string[]> {
  const root = site.source.cwd;
  if (!holdsPythonPackage(site)) return [];
  const folders = (await sitePackages(site, bounds))
    .filter((packages) => !isWithin(root, packages))
    .flatMap((packages) => listFolder(packages).flatMap((name) => importFolders(join(packages, name))))
    .filter((folder) => isAbsolute(folder) && isWithin(root, folder));
  return [...new Set(folders.map((folder) => relative(root, folder)))];
}

/** Spares other projects the start of Python. An active environment is sign enough. */
function holdsPythonPackage({ source, configFolder }: DependencySite): boolean {
  const { VIRTUAL_ENV, CONDA_PREFIX } = inheritedEnvironment();
  const folders = [...foldersAbove(posix.join(configFolder, "pawl.yaml")), ...listFolder(source.cwd)];
  const isPackage = (folder: string): boolean =>
    PACKAGE_FILES.some((name) => existsSync(join(source.cwd, folder, name)));
  return Boolean(VIRTUAL_ENV || CONDA_PREFIX) || folders.some(isPackage);
}

/** None where there is no Python. */
async function sitePackages(
  { worktree, configFolder, stateFolder }: DependencySite,
  bounds: ProcessBounds,
): Promise<string[]> {
  const stdout = join(stateFolder, "site-packages.txt");
  await startProcess({
    command: [PYTHON, "-I", "-B", "-c", PRINT_SITES],
    cwd: join(worktree.cwd, configFolder),
    env: inheritedEnvironment(),
    stdout,
    stderr: join(stateFolder, "site-packages.log"),
    ...bounds,
  }).exit;
  bounds.signal.throwIfAborted();
  return textOf(stdout).split(/\r?\n/).filter(isAbsolute);
}

/** A .pth file lists folders to import from; setuptools' finder maps each package to its own folder. */
function importFolders(file: string): string[] {
  if (file.endsWith(".pth")) return textOf(file).split(/\r?\n/);
  if (!/__editable__[^/]*_finder\.py$/.test(file)) return [];
  const mapping = /^MAPPING\b.*$/m.exec(textOf(file))?.[0] ?? "";
  return [...mapping.matchAll(/': (['"])(.+?)\1[,}]/g)].map(([, , path = ""]) => dirname(path));
}
