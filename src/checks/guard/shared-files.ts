import { isDeepStrictEqual } from "node:util";
import { parse } from "smol-toml";
import { valueAt } from "../../system/fields.ts";
import { restorePackageJson } from "./package-json.ts";
import type { Reach } from "./reach.ts";
import { codeOnly, endOfBlock } from "./source-text.ts";

/** A kind of file that holds both work and measure, as a manifest holds dependencies and the test script. */
export interface SharedFile {
  name: RegExp;
  /** `edited` with the measure as it is in `original`, which a new file lacks. The same string if that is untouched. */
  restore(original: string | undefined, edited: string, reach: Reach): string;
}

const PYTHON_TOOLS = ["ruff", "mypy", "pyright", "flake8", "pylint"];

const packageJson: SharedFile = { name: /(^|\/)package\.json$/, restore: restorePackageJson };

const pyproject: SharedFile = tomlFile(/(^|\/)pyproject\.toml$/, (reach) => [
  ...(reach.hasTests ? ["tool.pytest", "tool.tox", "tool.coverage"] : []),
  ...PYTHON_TOOLS.filter((tool) => reach.tools.includes(tool)).map((tool) => `tool.${tool}`),
  "project.entry-points.pytest11",
]);

const cargoManifest: SharedFile = tomlFile(
  /(^|\/)Cargo\.toml$/,
  (reach) => [
    ...["package.autotests", "lib.test", "lib.doctest", "lib.harness", "profile.test"],
    ...(reach.tools.includes("clippy") ? ["lints", "workspace.lints"] : []),
  ],
  // A new target is a new test, but one without the harness, or switched off, runs no assertion.
  /^\s*(test|harness)\s*=\s*false|^\s*required-features/gm,
);

const setupCfg: SharedFile = {
  name: /(^|\/)setup\.cfg$/,
  restore(original = "", edited, reach) {
    const names = ["tool:pytest", "coverage", ...PYTHON_TOOLS.filter((tool) => reach.tools.includes(tool))];
    const [before, after] = [original, edited].map((text) => sectionsNamed(names, text).join("").trim());
    return before === after ? edited : withSectionsOf(original, edited, names);
  },
};

const mavenPom: SharedFile = wholeFile(/(^|\/)pom\.xml$/, (text) => {
  const xml = text.replace(/<!--.*?(-->|$)/gs, "");
  const plugins = xml.split("<plugin>").map((rest) => rest.split("</plugin>")[0] ?? "");
  const testPlugins = plugins.slice(1).filter((plugin) => /surefire|failsafe/.test(plugin));
  const switches =
    /<(skip\w*|maven\.test\.[\w.]+|surefire\.[\w.]+|test|testFailureIgnore|test(Source|Output)Directory)>[^<]*/g;
  return [...testPlugins.map((plugin) => plugin.replace(/<version>[^<]*/g, "")), ...(xml.match(switches) ?? [])];
});

const gradleBuild: SharedFile = wholeFile(/\.gradle(\.kts)?$|(^|\/)gradle\.properties$/, (text) => {
  const code = codeOnly(".gradle", text);
  const mentions = /^.*(\btest\b|\bTest\b|ignoreFailures|excludedTaskNames|named\s*(<\w+>)?\().*$/gm;
  const parts: string[] = [];
  for (let found = mentions.exec(code); found; found = mentions.exec(code)) {
    if (found[0].includes("{")) mentions.lastIndex = Math.max(mentions.lastIndex, endOfBlock(code, found.index));
    parts.push(text.slice(found.index, mentions.lastIndex));
  }
  // `testImplementation` and its like declare dependencies.
  return parts.filter((part) => /test|ignoreFailures/i.test(part) && !/^\s*test[A-Z]\w*[ (]/.test(part));
});

export const SHARED_FILES = [packageJson, pyproject, setupCfg, cargoManifest, mavenPom, gradleBuild];

/** For formats where putting back one part is not safe: a change to the measure undoes the whole file. */
function wholeFile(name: RegExp, measureOf: (text: string) => string[]): SharedFile {
  const essence = (text: string): string => measureOf(text).join("").replace(/\s+/g, "");
  return {
    name,
    restore: (original, edited, { hasTests }) =>
      original === undefined || !hasTests || essence(original) === essence(edited) ? edited : original,
  };
}

function tomlFile(name: RegExp, keysOf: (reach: Reach) => string[], switches?: RegExp): SharedFile {
  return {
    name,
    restore(original = "", edited, reach) {
      const keys = keysOf(reach);
      const measureOf = (text: string): unknown[] => [
        ...valuesAt(keys, text),
        switches && text.match(switches)?.length,
      ];
      const isIntact = (text: string): boolean => isDeepStrictEqual(measureOf(text), measureOf(original));
      // Dotted keys and inline tables can set a value outside its section, where only the whole file helps.
      return [edited, withSectionsOf(original, edited, keys)].find(isIntact) ?? original;
    },
  };
}

function valuesAt(keys: string[], text: string): unknown[] {
  try {
    const document = parse(text.trim());
    return keys.map((key) => valueAt(document, key));
  } catch {
    // Broken TOML fails the checks by itself, with a better message than ours.
    return keys.map(() => undefined);
  }
}

function withSectionsOf(original: string, edited: string, names: string[]): string {
  const originals = sectionsNamed(names, original);
  const measured = new Set(sectionsNamed(names, edited));
  const kept = sections(edited).map((section) => (measured.has(section) ? originals.splice(0).join("") : section));
  return [...kept, ...originals.map((section) => `\n${section}`)].join("");
}

function sectionsNamed(names: string[], text: string): string[] {
  return sections(text).filter((section) => {
    const header = /^\[+\s*([^\]]*?)\s*\]/.exec(section)?.[1] ?? "";
    return names.some((name) => header.startsWith(name) && !/\w/.test(header.charAt(name.length)));
  });
}

function sections(text: string): string[] {
  return text.split(/^(?=\[)/m);
}
