import { statSync } from "node:fs";
import { asFields, type Fields } from "../system/fields.ts";
import { readLines } from "../system/lines.ts";
import { parseJson } from "../system/text.ts";
import type { CallRequest, Usage } from "./agent.ts";
import type { StreamState } from "./progress.ts";
import { sumUsage } from "./usage.ts";

/** For a CLI whose output counts tokens only at the end, but whose own log counts each request to the model. */
export interface TokenLog {
  /** Those that may be the session's or its subagents'. */
  files(session: string, request: CallRequest): string[];
  /** A request may be recorded more than once. */
  read(record: Fields, session: string): { id: unknown; usage: Usage } | undefined;
}

const LOOK_EVERY_MS = 250;

/** Keeps a call's usage up with its log until the agent has ended. A log that cannot be read counts nothing. */
export async function meterTokens(
  log: TokenLog,
  progress: StreamState,
  request: CallRequest,
  ended: Promise<unknown>,
): Promise<void> {
  const requests = new Map<unknown, Usage>();
  const followed = new Map<string, Promise<void>>();
  const report = (): void => {
    const total = sumUsage([...requests.values()]);
    if (total.inputTokens > progress.usage.inputTokens) progress.spent(total);
  };
  const follow = (session: string): void => {
    const onLine = (line: string): void => {
      const found = line.includes('tokens"') && log.read(asFields(parseJson(line)), session);
      if (!found) return;
      requests.set(found.id, found.usage);
      report();
    };
    for (const file of log.files(session, request)) {
      // The agent can write there, and to open a pipe would never end.
      if (followed.has(file) || !statSync(file).isFile()) continue;
      followed.set(
        file,
        readLines(file, onLine, ended).catch(() => {}),
      );
    }
  };
  const look = (): void => {
    try {
      if (progress.session) follow(progress.session);
    } catch {
      // The CLI's own total still comes at the end.
    }
  };
  const timer = setInterval(look, LOOK_EVERY_MS);
  await ended.finally(() => clearInterval(timer));
  look();
  await Promise.all(followed.values());
  report();
}
