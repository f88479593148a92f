import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { defineScratchVenue, type Loop, type Task } from "../api.ts";
import { cannotRun, type ReproInput, runRepro } from "../judging/repro-task.ts";
import type { ReproRun } from "../ratchet/finding.ts";
import { Kit } from "./kit.ts";
import { type Look, lookAtApp } from "./look.ts";
import { whileServing } from "./serving.ts";
import { portIn } from "./signs.ts";
import type { Startup } from "./startup.ts";

/** What the tester's call has left besides its reply. */
interface Session {
  /** The port that the app had for this call alone. */
  passingPort: number | null;
  screenshots: string[];
  crashes: string[];
}

export const lookTask: Task<{ commit: string; startup: Startup }, { look: Look; screenshots: string[] }> = {
  name: "app-look",
  luggage: ({ commit }) => ({ commits: [commit] }),
  run: ({ commit, startup }, context) =>
    context.workspace.borrow("scratch", commit, async (worktree) => {
      context.showActivity(`starting: ${startup.command}`);
      const problem = await worktree.setUp(commit, context);
      if (problem) {
        const reason = "its dependencies could not be installed";
        return { look: { kind: "failed", reason, output: problem }, screenshots: [] };
      }
      const { signal, sandbox } = context;
      const transcripts = context.transcripts();
      const site = { worktree, signal, sandbox, logFile: join(transcripts, "start.log") };
      return Kit.with(async (kit) => ({
        look: await lookAtApp(startup, site, kit),
        screenshots: kit.keepScreenshots(transcripts),
      }));
    }),
};

/** A repro, beside a freshly started app that has an address. */
export const appReproTask: Task<ReproInput & { startup: Startup }, ReproRun> = {
  name: "app-repro",
  luggage: ({ commit }) => ({ commits: [commit] }),
  run: ({ startup, ...input }, context) =>
    Kit.with((kit) => {
      const { commit, command } = input;
      const { signal, sandbox } = context;
      return runRepro(input, { ...context, sandbox: kit.admittedTo(sandbox) }, (worktree, runCommand) =>
        whileServing(startup, { worktree, signal, sandbox }, kit, async (app, env) => {
          if (!env) return cannotRun(commit, "the app did not start", app.lastOutput);
          if (!env.PAWL_BROWSER && command.includes("PAWL_BROWSER")) return cannotRun(commit, "there is no browser");
          return runCommand(env);
        }),
      );
    }),
};

/** Its setting is how to start a server. A program that is used by its commands needs none. */
export const testerVenue: ReturnType<typeof defineScratchVenue<Startup | null, Session>> = defineScratchVenue(
  "tester",
  async (startup, { worktree, transcripts, call }, { signal, sandbox }) => {
    if (!startup) {
      await call({}, []);
      return { passingPort: null, screenshots: [], crashes: [] };
    }
    return Kit.with((kit) =>
      whileServing(startup, { worktree, signal, sandbox }, kit, async (app, env) => {
        if (!env) return `the app did not start this time. ${app.lastOutput}`;
        app.keepAlive();
        await call(env, [kit.home]);
        if (existsSync(kit.logFile)) copyFileSync(kit.logFile, join(transcripts, "app.log"));
        const isPassing = app.port !== portIn(startup.ready) && env.PAWL_APP_URL?.endsWith(`:${app.port}`);
        const screenshots = kit.keepScreenshots(transcripts);
        return { passingPort: isPassing ? app.port : null, screenshots, crashes: app.crashes };
      }),
    );
  },
);

export const APP_TASKS: Loop<unknown>["tasks"] = [lookTask, appReproTask, testerVenue];
