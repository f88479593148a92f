import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { placeOf } from "../loops/reflect/memory/place.ts";
import { messageOf, PawlError } from "../system/errors.ts";
import { mapStrings, type Secrets } from "../system/redact.ts";
import { printable } from "../system/text.ts";
import { mattersFrom, waitingMatters } from "./decisions/matters.ts";
import { viewOfMatter } from "./decisions/offers.ts";
import { memoryOf } from "./memory.ts";
import { outputOf, screenshotOf } from "./runs/attachments.ts";
import { buildersOf } from "./runs/builders.ts";
import type { OpenRun, RunCache } from "./runs/cache.ts";
import { callOf } from "./runs/call.ts";
import { diffOf } from "./runs/diff.ts";
import { findingsOf } from "./runs/findings.ts";
import { overviewOf } from "./runs/overview.ts";
import { pageOf } from "./runs/pages.ts";
import { rowsOf } from "./runs/row.ts";
import { rulingsOf } from "./runs/rulings.ts";
import { secretFinder } from "./runs/secrets.ts";
import { trialsOf } from "./runs/trials.ts";

type Params = Partial<Record<string, string>>;

/** All that the page can read. A request names a run and something that its records name, and never a file. */
export function apiOf(cache: RunCache): Hono {
  const secretsOf = secretFinder();
  const ofRun = (viewOf: (run: OpenRun, params: Params, secrets: Secrets) => object) => async (c: Context) => {
    const params: Params = c.req.param();
    const run = await cache.open(params.run ?? "");
    const secrets = await secretsOf(run);
    return answer(c, await viewOf(run, params, secrets), secrets);
  };
  return new Hono()
    .get("/runs", async (c) => answer(c, await rowsOf(cache)))
    .get("/runs/:run", ofRun(overviewOf))
    .get(
      "/runs/:run/findings",
      ofRun((run, _, secrets) => findingsOf(run, secrets)),
    )
    .get("/runs/:run/rulings", ofRun(rulingsOf))
    .get("/runs/:run/builders", ofRun(buildersOf))
    .get("/runs/:run/trials", ofRun(trialsOf))
    .get(
      "/runs/:run/timeline/:page{[0-9]+}",
      ofRun((run, { page }) => pageOf(run, Number(page))),
    )
    .get(
      "/runs/:run/calls/:call{[0-9]+}/:line{[0-9]+}",
      ofRun((run, { call, line }) => callOf(run, Number(call), Number(line))),
    )
    .get(
      "/runs/:run/diffs/:name",
      ofRun((run, { name = "" }) => diffOf(run, name)),
    )
    .get(
      "/runs/:run/outputs/:id/:page{[0-9]+}",
      ofRun((run, { id = "", page }) => outputOf(run, id, Number(page))),
    )
    .get("/runs/:run/screenshots/:id", async (c) =>
      answer(c, screenshotOf(await cache.open(c.req.param("run")), c.req.param("id"))),
    )
    .get("/matters", async (c) => answer(c, (await waitingMatters(cache)).map(viewOfMatter)))
    .get("/matters/:run", async (c) => answer(c, (await mattersFrom(cache, c.req.param("run"))).map(viewOfMatter)))
    .get("/memory/:whose{project|global}", (c) =>
      answer(c, memoryOf(placeOf(cache.project, { global: c.req.param("whose") === "global" }), Date.now())),
    )
    .onError(failureResponse);
}

export function failureResponse(error: Error, c: Context): Response {
  const { code, hint } = error instanceof PawlError ? error : { code: "surroundings", hint: undefined };
  const status = error instanceof HTTPException ? error.status : code === "usage" ? 400 : 500;
  return c.json({ message: printable([messageOf(error), hint].filter(Boolean).join(" ")) }, status);
}

/** Every text leaves through here, so none keeps an escape sequence, a change of writing direction or a run's secret. */
function answer(c: Context, view: object, secrets?: Secrets): Response {
  const plain = mapStrings(view, printable);
  const json = JSON.stringify(secrets?.maskData(plain) ?? plain);
  return c.body(json, 200, { "Content-Type": "application/json", "Cache-Control": "no-store" });
}
