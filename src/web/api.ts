import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { placeOf } from "../loops/reflect/memory/place.ts";
import { messageOf, PawlError } from "../system/errors.ts";
import { printable } from "../system/text.ts";
import { memoryOf } from "./memory.ts";
import type { OpenRun, RunCache } from "./runs/cache.ts";
import { callOf } from "./runs/call.ts";
import { diffOf } from "./runs/diff.ts";
import { findingsOf } from "./runs/findings.ts";
import { overviewOf } from "./runs/overview.ts";
import { pageOf } from "./runs/pages.ts";
import { rowsOf } from "./runs/row.ts";

type Params = Partial<Record<string, string>>;

/** All that the page can read. A request names a run, a number or a commit that the journal holds, and never a file. */
export function apiOf(cache: RunCache): Hono {
  const ofRun = (viewOf: (run: OpenRun, params: Params) => object) => async (c: Context) => {
    const params: Params = c.req.param();
    return answer(c, await viewOf(await cache.open(params.run ?? ""), params));
  };
  return new Hono()
    .get("/runs", async (c) => answer(c, await rowsOf(cache)))
    .get("/runs/:run", ofRun(overviewOf))
    .get("/runs/:run/findings", ofRun(findingsOf))
    .get(
      "/runs/:run/timeline/:page{[0-9]+}",
      ofRun((run, { page }) => pageOf(run, Number(page))),
    )
    .get(
      "/runs/:run/calls/:call{[0-9]+}/:line{[0-9]+}",
      ofRun((run, { call, line }) => callOf(run, Number(call), Number(line))),
    )
    .get(
      "/runs/:run/diffs/:commit",
      ofRun((run, { commit = "" }) => diffOf(run, commit)),
    )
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

/** Every text leaves through here, so none can keep an escape sequence or a change of writing direction. */
function answer(c: Context, view: object): Response {
  const json = JSON.stringify(view, (_, value: unknown) => (typeof value === "string" ? printable(value) : value));
  return c.body(json, 200, { "Content-Type": "application/json", "Cache-Control": "no-store" });
}
