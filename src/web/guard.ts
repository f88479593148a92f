import type { MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";

/** With any port, so that one forwarded over SSH will do. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

/**
 * Lets in only whoever was given the address. Host stops a site whose name has been pointed at this machine, and
 * Origin one that is open in the same browser. The token is never a cookie, which every other port would be sent.
 */
export function requestGuard(token: string): MiddlewareHandler {
  return async (c, next) => {
    const { host = "", origin } = c.req.header();
    if (!OWN_HOST.test(host)) return c.text("The dashboard answers only to 127.0.0.1 and localhost.\n", 403);
    if (origin !== undefined && origin !== `http://${host}`) return c.text("Other sites may not ask.\n", 403);
    if (!(await timingSafeEqual(c.req.query("token") ?? "", token))) {
      return c.text("Open the whole address that `pawl ui` printed. Its token changes at every start.\n", 403);
    }
    return next();
  };
}
