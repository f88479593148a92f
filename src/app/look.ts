import { formatDuration, SECOND } from "../system/duration.ts";
import { describeExit, succeeded } from "../system/process.ts";
import { clip } from "../system/text.ts";
import type { AppProcess, AppSite } from "./app-process.ts";
import { type FirstPage, requestFirstPage } from "./first-page.ts";
import type { Kit } from "./kit.ts";
import { portsNamedIn, saysFatal, saysListening } from "./signs.ts";
import { awaitedSign, type Launch, type Startup, withApp } from "./startup.ts";
import { type Visit, visitPage } from "./visit.ts";

/** What pawl finds when it starts an app, with no model. */
export type Look =
  | { kind: "failed"; reason: string; output: string }
  /** It has no address, and is used by its commands. */
  | { kind: "program"; output: string }
  | { kind: "server"; firstPage: FirstPage | null; visit: Visit | { obstacle: string } | null };

/** Some servers announce themselves, and only then find that they cannot serve. */
const SURVIVAL_MS = 3 * SECOND;
/** A server may say that it is ready well before it listens. One that never does has no address. */
const ADDRESS_MS = 10 * SECOND;
const MAX_USAGE_LENGTH = 500;
/** What a server or its proxy answers while it is warming up. */
const NOT_YET = [502, 503];

/** Starts the app, requests its first page, sees that it stays up, and ends it again. */
export function lookAtApp(startup: Startup, site: AppSite, kit: Kit): Promise<Look> {
  return withApp(startup, site, ADDRESS_MS, async (launch) => {
    const { app, url } = launch;
    return url === undefined ? lookAtProgram(startup, launch) : lookAtServer(app, url, site, kit);
  });
}

function lookAtProgram(startup: Startup, { app, isReady }: Launch): Look {
  const { exit, lines } = app;
  if (!exit && !isReady)
    return failed(app, `it did not ${awaitedSign(startup)} within ${formatDuration(startup.deadlineMs)}`);
  if (exit && !succeeded(exit)) return failed(app, `it ended (${describeExit(exit)})`);
  if (lines.some(saysFatal)) return failed(app, "it printed a fatal error");
  const [port] = lines.filter(saysListening).flatMap(portsNamedIn);
  if (!exit && port !== undefined) return failed(app, `it says that it listens on port ${port}, and does not`);
  // A command-line program has started if it said something and ended well.
  const ranWell = (startup.ready === null ? lines.length > 0 : isReady) && !lines.some(saysListening);
  return exit && !ranWell
    ? failed(app, `it ended (${describeExit(exit)})`)
    : { kind: "program", output: clip(lines.join("\n"), MAX_USAGE_LENGTH) };
}

async function lookAtServer(app: AppProcess, url: string, site: AppSite, kit: Kit): Promise<Look> {
  let firstPage: FirstPage | undefined;
  await app.waitFor(SURVIVAL_MS, async () => {
    firstPage = await requestFirstPage(url, site.signal);
    return NOT_YET.includes(firstPage?.status ?? 0) ? undefined : true;
  });
  if (firstPage && firstPage.status >= 500) return failed(app, `its first page answers ${firstPage.status}`);

  const isPage = firstPage?.isHtml && firstPage.status < 300;
  const [visit] = await Promise.all([
    isPage ? visitPage(url, kit, site) : null,
    app.waitFor(SURVIVAL_MS, async () => undefined),
  ]);
  if (app.exit) return failed(app, `it ended (${describeExit(app.exit)}) soon after it had opened its port`);
  return { kind: "server", firstPage: firstPage ?? null, visit };
}

function failed(app: AppProcess, reason: string): Look {
  return { kind: "failed", reason, output: app.lastOutput };
}
