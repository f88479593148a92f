import { join } from "node:path";
import { z } from "zod";
import { asFields, asText } from "../../system/fields.ts";
import { listFolder, realPathOf } from "../../system/files.ts";
import { readPlainJson } from "../plain-files.ts";
import type { TokenLog } from "../token-meter.ts";
import { tokens } from "../usage.ts";
import { geminiFolder } from "./settings.ts";

const reply = z.object({
  id: z.string(),
  tokens: z.object({ input: tokens, cached: tokens, output: tokens, total: tokens }),
});

export const tokenLog: TokenLog = {
  files(session, { cwd, env }) {
    const { projects } = readPlainJson(join(geminiFolder(env), "projects.json"));
    const chats = join(geminiFolder(env), "tmp", asText(asFields(projects)[realPathOf(cwd)]), "chats");
    const own = listFolder(chats).filter((name) => name.endsWith(`-${session.slice(0, 8)}.jsonl`));
    const subagents = listFolder(join(chats, session)).map((name) => join(session, name));
    return [...own, ...subagents].map((name) => join(chats, name));
  },

  read(record) {
    const found = reply.safeParse(record).data;
    if (!found) return undefined;
    const { input, cached, output, total } = found.tokens;
    // Only the total counts the model's thoughts.
    const outputTokens = Math.max(output, total - input);
    return { id: found.id, usage: { inputTokens: input, cachedTokens: cached, outputTokens, costUsd: null } };
  },
};
