import { join } from "node:path";
import { asText } from "../../system/fields.ts";
import { listFolder } from "../../system/files.ts";
import type { AgentLogs, LogPlace } from "../log-events.ts";
import { logs as pi } from "../pi/logs.ts";
import { openclawFolder } from "./index.ts";

const DAILY_NOTE = /\d{4}-\d\d-\d\d[^/\\]*\.md$/;

/** OpenClaw is built on pi and writes its format. */
export const logs: AgentLogs = {
  format: {
    ...pi.format,
    agent: "openclaw",
    recognises: (record, file) =>
      pi.format.recognises(record, file) && /openclaw/i.test(`${file} ${asText(record.id)}`),
  },
  places,
};

function places(roots: readonly string[] | null): LogPlace[] {
  const agents = join(openclawFolder(), "agents");
  const workspaces = roots ?? [join(openclawFolder(), "workspace")];
  return [
    ...listFolder(agents).map((name) => ({ path: join(agents, name, "sessions") })),
    ...workspaces.map((root) => ({ path: join(root, "memory"), pattern: DAILY_NOTE, isOurs: true })),
  ];
}
