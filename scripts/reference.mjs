// Renders the reference in docs/ from the declarations of the commands and the config.
// A page asks for a part with `<!-- generated:NAME -->` and `<!-- /generated -->`. NAME is a command, `config`,
// `shared-flags`, or `commands` for every command that no other page has asked for.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "../src/cli/commands.ts";
import { configJsonSchema } from "../src/cli/config-json-schema.ts";
import { helpOf } from "../src/cli/flags.ts";
import { usageOf } from "../src/cli/usage.ts";
import { AGENT_FLAGS, JSON_FLAG, RULE_FLAGS, RUN_FLAGS, START_FLAGS } from "../src/command/shared-flags.ts";

const BLOCK = /(?<=<!-- generated:([\w-]+) -->\n).*?(?=<!-- \/generated -->)/gs;

const GROUPS = {
  "Run flags": RUN_FLAGS,
  "Agent flags": AGENT_FLAGS,
  "Check flags": RULE_FLAGS,
  "App flags": START_FLAGS,
};

/** Each page of `folder` that has a generated part, as it should be, by its file's name. */
export function referencePages(folder) {
  const pages = readdirSync(folder)
    .filter((name) => name.endsWith(".md"))
    .map((name) => [name, readFileSync(join(folder, name), "utf8")])
    .filter(([, text]) => text.match(BLOCK));
  const placed = pages.flatMap(([, text]) => [...text.matchAll(BLOCK)].map(([, part]) => part));
  const rest = COMMANDS.filter(({ name }) => !placed.includes(name));
  const parts = {
    ...Object.fromEntries(COMMANDS.map((command) => [command.name, [`\`${usage(command)}\``, ...flagsOf(command)]])),
    commands: rest.flatMap((command) => [`\`${usage(command)}\`: ${command.summary}.`, ...flagsOf(command)]),
    "shared-flags": sharedFlags(),
    config: [keysOf(configJsonSchema()).join("\n")],
  };
  const fill = (_, part) => {
    if (!parts[part]) throw new Error(`A page asks for "generated:${part}", and there is no such command.`);
    return `\n${parts[part].filter(Boolean).join("\n\n")}\n\n`;
  };
  return Object.fromEntries(pages.map(([name, text]) => [name, text.replace(BLOCK, fill)]));
}

function usage({ name, args = [], flags }) {
  const json = flags["--json"] === JSON_FLAG["--json"] ? ["[--json]"] : [];
  return ["pawl", name, ...args.map(usageOf), ...json].join(" ");
}

/** A shared flag is one declaration that several commands hold. */
function isShared([flag, spec]) {
  return isIn([flag, spec], Object.values(GROUPS)) || COMMANDS.filter(({ flags }) => flags[flag] === spec).length > 1;
}

const isIn = ([flag, spec], tables) => tables.some((table) => table[flag] === spec);

function flagsOf({ flags }) {
  const entries = Object.entries(flags);
  const groups = Object.keys(GROUPS).filter((title) =>
    Object.entries(GROUPS[title]).every((one) => isIn(one, [flags])),
  );
  const tables = groups.map((title) => GROUPS[title]);
  const singles = entries.filter((entry) => isShared(entry) && !isIn(entry, [...tables, JSON_FLAG]));
  const shared = [
    ...groups.map((title) => `[${title.toLowerCase()}](cli.md#${title.toLowerCase().replace(" ", "-")})`),
    ...singles.map(([flag]) => `[\`${flag}\`](cli.md#shared-flags)`),
  ];
  const own = entries.filter((entry) => !isShared(entry)).map(flagItem);
  return [[...own, ...(shared.length > 0 ? [`- Also ${shared.join(", ")}`] : [])].join("\n")];
}

function sharedFlags() {
  const others = COMMANDS.flatMap(({ flags }) => Object.entries(flags)).filter(
    (entry) => isShared(entry) && !isIn(entry, Object.values(GROUPS)),
  );
  const groups = Object.entries(GROUPS).map(([title, table]) => [title, Object.entries(table)]);
  return [...groups, ["Other flags", others]].flatMap(([title, entries]) => [
    `### ${title}`,
    [...new Set(entries.map(flagItem))].join("\n"),
  ]);
}

function flagItem([flag, spec]) {
  const { takes, short, isValueOptional } = spec;
  const label = takes?.kind === "choice" ? takes.offer.join("|") : takes?.label.toUpperCase();
  const typed = [short && `${short},`, flag, isValueOptional ? `[${label}]` : label].filter(Boolean).join(" ");
  return `- \`${typed}\`: ${helpOf(spec)}${spec.default === undefined ? "" : ` (default: ${spec.default})`}`;
}

/** A key without a description is explained by that of its parent. */
function keysOf({ properties, additionalProperties }, indent = "") {
  return Object.entries(properties ?? additionalProperties?.properties ?? {})
    .filter(([, key]) => key.description)
    .flatMap(([name, key]) => {
      const fallback = key.default === undefined || typeof key.default === "object" ? "" : ` Default: ${key.default}.`;
      return [`${indent}- \`${name}\`: ${key.description}${fallback}`, ...keysOf(key, `${indent}  `)];
    });
}
