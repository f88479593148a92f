import { chromium } from "playwright-core";
import which from "which";

/** `CHROMIUM` names a browser that is not on the PATH. */
export const chromiumProgram = [process.env.CHROMIUM, "chromium", "chromium-browser", "google-chrome"]
  .map((name) => name && which.sync(name, { nothrow: true }))
  .find(Boolean);

/** With a profile of its own, and none of the requests that a browser makes unasked. */
export function launchChromium() {
  if (!chromiumProgram) throw new Error("There is no Chromium on the PATH. Install it, or set CHROMIUM.");
  // A test that runs pawl in its own process ends with that signal, which is not meant for the browser.
  return chromium.launch({
    executablePath: chromiumProgram,
    args: ["--disable-gpu", "--disable-quic"],
    handleSIGTERM: false,
  });
}
