import { dirname, join, resolve } from "node:path";
import { asFields, type Fields } from "../../system/fields.ts";
import { withSlashes } from "../../system/files.ts";
import { mapStrings } from "../../system/redact.ts";
import { mergeSettings, readSettings } from "../project-settings.ts";

export const CONFIG_FILES = ["opencode.json", "opencode.jsonc"];
const OF_PROVIDERS = ["provider", "providers", "model", "small_model", "enabled_providers", "disabled_providers"];

/** What the config in these folders says of providers and models, and nothing else that it holds. */
export function projectsProviders(folders: readonly string[]): Fields {
  const places = [...folders, ...folders.map((folder) => join(folder, ".opencode"))];
  const config = mergeSettings(places.flatMap((place) => CONFIG_FILES.map((name) => readConfig(join(place, name)))));
  // A read role is an agent of pawl's own, which would not have the model of the usual one.
  const { model = config.model } = asFields(asFields(config.agent)[String(config.default_agent ?? "build")]);
  const entries = Object.entries({ ...config, model });
  return Object.fromEntries(entries.filter(([name, value]) => OF_PROVIDERS.includes(name) && value !== undefined));
}

/** `{file:key.txt}` starts beside the config. */
function readConfig(path: string): Fields {
  return mapStrings(readSettings(path), (text) =>
    text.replace(/\{file:([^~}][^}]*)\}/g, (_, file: string) => `{file:${withSlashes(resolve(dirname(path), file))}}`),
  );
}
