import { inheritedEnvironment } from "../../system/environment.ts";
import type { Environment } from "../../system/process.ts";
import { innermost, outermost } from "../paths.ts";
import { findBuildCaches, isBuildFile } from "./build-caches.ts";
import { copyDependencies, copyPaths, releaseDependencies } from "./copying.ts";
import { worktreeEnvironment } from "./environment.ts";
import { findCopies, restoreCopies } from "./ignored-files.ts";
import { findDependencies, mendLinks, stampDependencies } from "./installed.ts";
import { planInstalls, runInstalls } from "./installs.ts";
import { findLeftBehind, type LeftBehind } from "./left-behind.ts";
import { relinkInstalls } from "./linked-installs.ts";
import { fingerprintOf, isManifest, type ManifestChange, manifestChanges } from "./manifests.ts";
import { writePythonRedirect } from "./python-imports.ts";
import type { DependencySite, ProcessBounds } from "./site.ts";
import { type Inventory, loadState, NOTHING_INSTALLED, type State, saveState } from "./state.ts";
import { captureSubmodules, restoreSubmodules } from "./submodules.ts";
import { listIgnored, removeUntracked, undoVisibleChanges } from "./untracked.ts";

/** Gives a worktree what git does not track: dependencies, submodules and the ignored files that are asked for. */
export class Dependencies {
  private state: State;
  private changes: ManifestChange[] = [];
  private fingerprint: string | undefined;

  constructor(private readonly site: DependencySite) {
    this.state = loadState(site.stateFolder);
    writePythonRedirect(site);
  }

  /**
   * Makes the dependencies fit the files now in the worktree. `changed` holds the tracked paths that differ since the
   * last call, if they are known. Resolves to a description of a failed install or setup, which the next call tries
   * again. Rejects when `signal` cuts the work short.
   */
  async sync(changed: readonly string[] | undefined, bounds: ProcessBounds): Promise<string | undefined> {
    const { site } = this;
    if (!changed || changed.some((path) => isManifest(path) || isBuildFile(path))) this.fingerprint = undefined;
    const known = this.state.inventory;
    const inventory = known?.settings === settingsOf(site) ? known : await this.takeInventory();
    if (this.fingerprint === undefined) await this.readManifests();

    const submodules = await restoreSubmodules(site, inventory.submodules, this.kept);
    const copies = [...inventory.copies.files, ...site.takenAlong()];
    const copyStamps = await restoreCopies(site, copies, this.state.copyStamps, bounds.signal);
    if (copyStamps) this.save({ copyStamps });

    const { fingerprint, stamp, dependencies } = this.state.installed;
    if (fingerprint === this.fingerprint && stamp === stampDependencies(site, dependencies)) return undefined;
    return this.reinstall(inventory, submodules, bounds);
  }

  /** Paths from the root that cleaning must spare. */
  get kept(): string[] {
    const { inventory, buildCaches, installed } = this.state;
    const copies = [...(inventory?.copies.roots ?? []), ...this.site.takenAlong()];
    return [...copies, ...buildCaches, ...installed.dependencies, ...installed.madeBySetup];
  }

  /** For when the run is over. The copies serve later runs, and `kept` no longer holds what was installed. */
  release(): void {
    releaseDependencies(this.site, this.state.inventory?.dependencies ?? []);
    this.save({ installed: NOTHING_INSTALLED });
  }

  /** For a worktree that is set up. */
  leftBehind(): Promise<LeftBehind[]> {
    return findLeftBehind(this.site, this.kept);
  }

  /** Copies these of the person's files, which the next reset removes. */
  async copyUntilReset(files: readonly string[], signal: AbortSignal): Promise<void> {
    await copyPaths(this.site, files, signal);
  }

  /** An environment whose paths into the project point into the worktree instead. */
  environment(env: Environment): Environment {
    const { inventory, installed } = this.state;
    return worktreeEnvironment(this.site, env, inventory?.relinked ?? [], installed.activated);
  }

  private async takeInventory(): Promise<Inventory> {
    const { site } = this;
    const submodules = await captureSubmodules(site);
    const folders = submodules.map(({ path }) => path);
    const ignored = await listIgnored(site.source, folders);
    const dependencies = findDependencies(site.source.cwd, ignored);
    const copies = await findCopies(site, folders, ignored, dependencies);
    const inventory = { submodules, dependencies, copies, relinked: relinkInstalls(site), settings: settingsOf(site) };
    this.save({ inventory, installed: NOTHING_INSTALLED });
    return inventory;
  }

  private async readManifests(): Promise<void> {
    const [changes, buildCaches] = await Promise.all([manifestChanges(this.site), findBuildCaches(this.site.worktree)]);
    this.save({ buildCaches });
    this.changes = changes;
    this.fingerprint = fingerprintOf(changes);
  }

  /** Always starts again from the person's dependencies, so that the result owes nothing to earlier attempts. */
  private async reinstall(
    inventory: Inventory,
    submodules: string[],
    bounds: ProcessBounds,
  ): Promise<string | undefined> {
    const { site } = this;
    this.save({ installed: NOTHING_INSTALLED });
    releaseDependencies(site, inventory.dependencies);
    await removeUntracked(site.worktree, this.kept);
    const outwardLinks = await copyDependencies(site, inventory.dependencies, bounds.signal);

    const installs = planInstalls(site, inventory.dependencies, this.changes);
    const failure = await runInstalls(site, installs, this.environment(inheritedEnvironment()), bounds);
    let made: string[] = [];
    if (installs.length > 0) {
      mendLinks(outwardLinks);
      await undoVisibleChanges(site.worktree, [...this.kept, ...inventory.dependencies]);
      made = await listIgnored(site.worktree, submodules);
    }

    const dependencies = outermost([...inventory.dependencies, ...findDependencies(site.worktree.cwd, made)]);
    this.save({
      installed: {
        fingerprint: failure ? undefined : this.fingerprint,
        stamp: stampDependencies(site, dependencies),
        dependencies,
        // Git also lists a folder that merely holds nothing else yet, and the agent may add a source file to it.
        madeBySetup: site.setup ? innermost(made) : [],
        activated: failure ? [] : installs.flatMap(({ activates }) => activates ?? []),
      },
    });
    return failure;
  }

  private save(update: Partial<State>): void {
    this.state = { ...this.state, ...update };
    saveState(this.site.stateFolder, this.state);
  }
}

function settingsOf({ copy, setup }: DependencySite): string {
  return JSON.stringify([copy, setup]);
}
