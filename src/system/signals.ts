import { PawlError } from "./errors.ts";

/** Aborts on Ctrl-C, on `kill` and when the terminal closes. From then on, none of these ends the process by itself. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  const reason = new PawlError("surroundings", "pawl was told to stop.");
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop.abort(reason));
  return stop.signal;
}
