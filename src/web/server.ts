import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { Records } from "../engine/records/records.ts";
import { SECOND } from "../system/duration.ts";
import { hasCode, PawlError } from "../system/errors.ts";
import type { Project } from "../workspace/project.ts";
import { Actions } from "./actions.ts";
import { apiOf, failureResponse } from "./api.ts";
import { waitingMatters } from "./decisions/matters.ts";
import { documentOf } from "./document.ts";
import { requestGuard } from "./guard.ts";
import { RunCache } from "./runs/cache.ts";
import { rowsOf } from "./runs/row.ts";

const LOOPBACK = "127.0.0.1";
const MAX_BODY_BYTES = 64 * 1024;

interface Dashboard {
  /** With the token. */
  address: string;
  close(): void;
}

/** Serves a project's dashboard. `program` is pawl's own, which the buttons run. Port 0 is any that is free. */
export async function serveDashboard(project: Project, program: string, port: number): Promise<Dashboard> {
  const token = randomBytes(24).toString("hex");
  const cache = new RunCache(project);
  const actions = new Actions(cache, program);
  const page = documentOf({ project: basename(project.home) });
  const app = new Hono()
    .use(secureHeaders({ xFrameOptions: "DENY", strictTransportSecurity: false }), requestGuard(token))
    .get("/", (c) => c.html(page, 200, { "Cache-Control": "no-store" }))
    .post("/api/actions", bodyLimit({ maxSize: MAX_BODY_BYTES }), async (c) =>
      c.json(await actions.take(await c.req.text())),
    )
    .route("/api", apiOf(cache))
    .notFound((c) => c.json({ message: "There is no such page." }, 404))
    .onError(failureResponse);

  const server = createServer(getRequestListener(app.fetch)).listen(port, LOOPBACK);
  await once(server, "listening").catch((error: unknown) => {
    if (!hasCode(error, "EADDRINUSE", "EACCES")) throw error;
    const problem = hasCode(error, "EACCES") ? "is not yours to use" : "is in use";
    throw new PawlError("usage", `Port ${port} ${problem}.`, "Give another, or leave out --port for any free one.");
  });
  setImmediate(readAhead, cache);
  return {
    // It listens on a port, not on a pipe.
    address: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** While the person is on their way to the browser: the newest run, which they most likely come for, and all others. */
async function readAhead(cache: RunCache): Promise<void> {
  try {
    await cache.open(Records.find(cache.project, undefined).run);
    await rowsOf(cache);
    // It loads several loops, which would hold up a page that is already asking.
    await sleep(SECOND, undefined, { ref: false });
    await waitingMatters(cache);
  } catch {
    // Whatever is wrong, the page will be told when it asks.
  }
}
