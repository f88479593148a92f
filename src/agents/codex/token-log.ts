import { join } from "node:path";
import { DAY } from "../../system/duration.ts";
import { asFields } from "../../system/fields.ts";
import { listFolder } from "../../system/files.ts";
import type { TokenLog } from "../token-meter.ts";
import { codexFolder } from "./account.ts";
import { turnUsage } from "./stream.ts";

export const tokenLog: TokenLog = {
  files(session, { env }) {
    // The folders go by the local date.
    const days = [-DAY, 0, DAY].map((offset) => new Date(Date.now() + offset).toISOString().slice(0, 10).split("-"));
    const folders = days.map((day) => join(codexFolder(env), "sessions", ...day));
    // Ids are in the order of time, so a subagent's comes after its parent's.
    const isSince = (name: string): boolean => (/([\da-f-]{36})\.jsonl$/.exec(name)?.[1] ?? "") >= session;
    return folders.flatMap((folder) =>
      listFolder(folder)
        .filter(isSince)
        .map((name) => join(folder, name)),
    );
  },

  read({ type, payload }, session) {
    const { session_id, response_id, usage } = asFields(payload);
    if (type !== "token_usage_record" || session_id !== session) return undefined;
    return { id: response_id, usage: turnUsage.parse(asFields(usage)) };
  },
};
