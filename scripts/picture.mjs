// Makes assets/dashboard.png: the dashboard, on the run that `pawl demo` plays. Build first.
import { fileURLToPath } from "node:url";
import { inScratch } from "../bench/support.mjs";
import { launchChromium } from "../test/web/chromium.mjs";
import { playDemo, withDashboard } from "../test/web/demo-run.mjs";

const path = fileURLToPath(new URL("../assets/dashboard.png", import.meta.url));

await inScratch(async (scratch) => {
  const run = playDemo(scratch);
  const browser = await launchChromium();
  try {
    await withDashboard(scratch, async (address) => {
      const page = await browser.newPage({ viewport: { width: 1140, height: 600 }, deviceScaleFactor: 1.25 });
      await page.goto(`${address}#/runs/${run}`);
      await page.getByText("The judge found the objective met.", { exact: true }).waitFor();
      await page.getByRole("button", { name: "Apply", exact: true }).waitFor();
      const { y, height } = await page.locator(".timeline").boundingBox();
      await page.screenshot({ path, fullPage: true, clip: { x: 0, y: 0, width: 1140, height: y + height } });
    });
  } finally {
    await browser.close();
  }
});
console.log(path);
