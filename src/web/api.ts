import { type Context, Hono } from "hono";
import { placeOf } from "../memory/place.ts";
import { messageOf, PawlError } from "../system/errors.ts";
import { printable } from "../system/text.ts";
import { memoryOf } from "./memory.ts";
import { Missing } from "./missing.ts";
import { callOf } from "./runs/call.ts";
import { diffOf } from "./runs/diff.ts";
import { findingsOf } from "./runs/findings.ts";
import { overviewOf } from "./runs/overview.ts";
import { rowsOf } from "./runs/row.ts";
import type { Shelf } from "./runs/shelf.ts";
import { timelineOf } from "./runs/timeline.ts";

/** All that the page can read. A request names a run, a number or a commit that the journal holds, and never a file. */
export function apiOf(shelf: Shelf): Hono {
  const runOf = (c: Context) => shelf.open(c.req.param("run") ?? "");
  return new Hono()
    .get("/runs", (c) => answer(c, rowsOf(shelf)))
    .get("/runs/:run", async (c) => answer(c, await overviewOf(runOf(c))))
    .get("/runs/:run/timeline/:page{[0-9]+}", (c) => answer(c, timelineOf(runOf(c), Number(c.req.param("page")))))
    .get("/runs/:run/calls/:call{[0-9]+}/:line{[0-9]+}", (c) =>
      answer(c, callOf(runOf(c), Number(c.req.param("call")), Number(c.req.param("line")))),
    )
    .get("/runs/:run/diffs/:commit", async (c) => answer(c, await diffOf(runOf(c), c.req.param("commit"))))
    .get("/runs/:run/findings", async (c) => answer(c, await findingsOf(runOf(c))))
    .get("/memory/:whose{project|global}", (c) =>
      answer(c, memoryOf(placeOf(shelf.project, { global: c.req.param("whose") === "global" }), Date.now())),
    )
    .onError(failureResponse);
}

export function failureResponse(error: Error, c: Context): Response {
  const { code, hint } = error instanceof PawlError ? error : { code: "surroundings", hint: undefined };
  const status = error instanceof Missing ? 404 : code === "usage" ? 400 : 500;
  return c.json({ message: printable([messageOf(error), hint].filter(Boolean).join(" ")) }, status);
}

/** Every text leaves through here, so none can keep an escape sequence or a change of writing direction. */
function answer(c: Context, view: object): Response {
  const json = JSON.stringify(view, (_, value: unknown) => (typeof value === "string" ? printable(value) : value));
  return c.body(json, 200, { "Content-Type": "application/json", "Cache-Control": "no-store" });
}
