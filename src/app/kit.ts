import { copyFileSync, lstatSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { listFolder, MEGABYTE } from "../system/files.ts";
import type { Environment } from "../system/process.ts";
import type { Sandbox } from "../system/sandbox/sandbox.ts";
import { temporaryFolder } from "../system/scratch.ts";
import { findBrowser, installBrowserCommand } from "./browser.ts";

const MAX_SCREENSHOTS = 40;
const MAX_SCREENSHOT_BYTES = 5 * MEGABYTE;

/** A temporary folder with all that one user of the app needs: its log, a browser, and a place for screenshots. */
export class Kit {
  readonly logFile: string;
  /** The part that the user may write. pawl opens no file there by its name, which could have become a link. */
  readonly home: string;
  readonly screenshots: string;

  private constructor(readonly folder: string) {
    this.logFile = join(folder, "app.log");
    this.home = join(folder, "home");
    this.screenshots = join(this.home, "screenshots");
    mkdirSync(this.screenshots, { recursive: true });
  }

  static async with<Result>(use: (kit: Kit) => Promise<Result>): Promise<Result> {
    const { path, remove } = temporaryFolder();
    try {
      return await use(new Kit(path));
    } finally {
      remove();
    }
  }

  admittedTo(sandbox: Sandbox | null): Sandbox | null {
    return sandbox?.with({ writable: [this.home] }) ?? null;
  }

  /** Readies it for the user of the app at `url`, and returns the variables that lead there. */
  open(url: string): Environment {
    const browser = findBrowser();
    return {
      PAWL_APP_URL: url,
      PAWL_APP_LOG: this.logFile,
      PAWL_SCREENSHOTS: this.screenshots,
      PAWL_BROWSER: browser && installBrowserCommand(this.home, browser, this.screenshots),
    };
  }

  /** Moves the screenshots to a step's transcripts, and returns their paths from the run's folder. */
  keepScreenshots(transcripts: string): string[] {
    // A confined process wrote here, so a link could lead to what it may not read.
    const isFolder = lstatSync(this.screenshots, { throwIfNoEntry: false })?.isDirectory();
    const names = (isFolder ? listFolder(this.screenshots) : []).filter((name) => {
      const stats = lstatSync(join(this.screenshots, name));
      return (
        /^[\p{L}\p{M}\p{N}_ .-]+\.(png|jpe?g)$/iu.test(name) && stats.isFile() && stats.size <= MAX_SCREENSHOT_BYTES
      );
    });
    return names.slice(0, MAX_SCREENSHOTS).map((name) => {
      // In a folder, since the files beside it are masked as text.
      mkdirSync(join(transcripts, "screenshots"), { recursive: true });
      copyFileSync(join(this.screenshots, name), join(transcripts, "screenshots", name));
      return `transcripts/${basename(transcripts)}/screenshots/${name}`;
    });
  }
}
