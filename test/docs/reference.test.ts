import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { referencePages } from "../../scripts/reference.mjs";
import { COMMANDS } from "../../src/cli/commands.ts";
import { configJsonSchema } from "../../src/cli/config-json-schema.ts";
import { helpOf } from "../../src/cli/flags.ts";
import { LOOPS } from "../../src/loops/catalog.ts";
import { repositoryRoot } from "../support/sandbox.ts";

const docs = join(repositoryRoot, "docs");
const pages = referencePages(docs);

test.each(Object.keys(pages))("the reference in %s is up to date", (name) => {
  expect(readFileSync(join(docs, name), "utf8"), "Run `node scripts/generate.mjs`").toBe(pages[name]);
});

test("the reference has every command, and explains each declared flag once", () => {
  const lines = Object.values(pages).flatMap((text) => text.split("\n"));
  const declared = new Map(COMMANDS.flatMap(({ flags }) => Object.entries(flags).map(([flag, spec]) => [spec, flag])));
  const explaining = lines.filter((line) => /^- `(-\w, )?--[^`]+`: /.test(line));

  expect(COMMANDS.filter(({ name }) => !lines.some((line) => line.startsWith(`\`pawl ${name}`)))).toEqual([]);
  expect(explaining).toHaveLength(declared.size);
  for (const [spec, flag] of declared) {
    expect(
      explaining.some((line) => line.includes(flag) && line.includes(helpOf(spec))),
      flag,
    ).toBe(true);
  }
});

test("the reference names every key of the config", () => {
  const keysOf = ({ properties = {}, additionalProperties }) => [
    ...Object.entries(properties).flatMap(([name, key]) => [name, ...keysOf(key)]),
    ...(additionalProperties ? keysOf(additionalProperties) : []),
  ];
  const [, reference] = pages["config.md"].split("<!-- generated:config -->");
  expect(keysOf(configJsonSchema()).filter((key) => !reference.includes(`\`${key}\``))).toEqual([]);
});

test.each(LOOPS.map(({ name }) => name))(
  "the reference of %s names every field that it adds to the JSON",
  async (name) => {
    const { shape } = (await import(`../../src/loops/${name}/result.ts`))[`${name}Fields`];
    const [, afterFlags] = pages[`${name}.md`].split("<!-- /generated -->");
    expect(Object.keys(shape).filter((field) => !new RegExp(`\`${field}\\b`).test(afterFlags))).toEqual([]);
  },
);
