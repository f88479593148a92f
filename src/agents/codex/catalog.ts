import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { asFields, asList, type Fields } from "../../system/fields.ts";
import { parseJson } from "../../system/text.ts";
import type { Invocation } from "../adapter.ts";
import type { AgentSettings, CallRequest } from "../agent.ts";
import { askAgent } from "../version.ts";

/** With these, a call may have other models than `codex debug models` lists. */
const OTHER_MODELS = /^(-p|--profile|--oss|--local-provider|--ignore-user-config)|model_provider|model_catalog/;

/**
 * Codex takes a model's tools from its catalog, and has no setting for them. A role that judges gets a copy of the
 * person's catalog without the tools that it cannot use.
 */
export async function judgingCatalog(request: CallRequest, settings: AgentSettings): Promise<Invocation["inPrivate"]> {
  if (settings.args.some((arg) => OTHER_MODELS.test(arg))) return undefined;
  const { stdout } = await askAgent([...settings.command, "debug", "models"], request);
  const models = asList(asFields(parseJson(stdout)).models).map((model) => trimmed(model, request));
  if (models.length === 0) return undefined;
  return (folder) => {
    const file = join(folder, "models.json");
    writeFileSync(file, JSON.stringify({ models }));
    return { args: ["--config", `model_catalog_json=${JSON.stringify(file)}`] };
  };
}

function trimmed(model: Fields, { access, webSearch }: CallRequest): Fields {
  return {
    ...model,
    ...(access === "read" && { apply_patch_tool_type: null }),
    // Code mode describes the tools and types of MCP even where there is no server. It may be the way to the web.
    ...(model.tool_mode === "code_mode_only" && !webSearch && { tool_mode: "direct" }),
  };
}
