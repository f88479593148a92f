import { letNurseryGrow } from "../../system/nursery.ts";
import { serveDashboard } from "../../web/server.ts";
import { locateProject } from "../../workspace/project.ts";

export async function run({ port = 0 }: { port?: number }): Promise<number> {
  letNurseryGrow();
  const [, program = ""] = process.argv;
  const dashboard = await serveDashboard(await locateProject(process.cwd()), program, port);
  const ended = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  console.log(dashboard.address);
  console.error(
    "Open this address, and keep it to yourself: it can change your files and start runs. Ctrl-C ends the dashboard.",
  );
  await ended;
  dashboard.close();
  return 0;
}
