import { z } from "zod";
import { listOf, word } from "../../../config/values.ts";
import { parseYaml } from "../../../system/yaml.ts";
import { readEntry } from "./entry.ts";
import { frontMatterOf, type MarkdownLine } from "./markdown.ts";
import { asManual } from "./marks.ts";
import { priorityOf } from "./mentions.ts";
import type { ParsedTaskFile, Splice, TaskSource } from "./requirement.ts";
import { shelvingOf, stateOf } from "./status.ts";

/** A task of Backlog.md: one requirement, with its id, title and status in the front matter. */
export function readBacklogTask({ text }: TaskSource, lines: MarkdownLine[]): ParsedTaskFile | undefined {
  // YAML takes no lone carriage return, and every place stays as it is.
  const frontMatter = frontMatterOf(text).replace(/\r(?!\n)/g, "\n");
  const [id, title, status, priority, parent] = ["id", "title", "status", "priority", "parent_task_id"].map(
    (key) => word.safeParse(fieldOf(frontMatter, key)).data,
  );
  const [first] = lines;
  if (!first || !id || !title || status === undefined) return undefined;

  const body = lines.filter(({ start }) => start >= frontMatter.length);
  const { content, ticks } = readEntry({ line: first, body, kind: "task" });
  const state = stateOf(status);
  const dependsOn = listOf(word)
    .catch([])
    .parse(fieldOf(frontMatter, "dependencies") ?? []);
  const boxTicks = ticks.filter(({ start }) => start > frontMatter.length);
  return {
    kind: "Backlog.md",
    background: "",
    requirements: [
      {
        ...content,
        id,
        title,
        done: state === "done",
        // Each project names its own columns.
        shelved: state ? (shelvingOf(state) ?? content.shelved) : "deferred",
        ...asManual(title, state === "open"),
        priority: priorityOf(priority ?? ""),
        dependsOn,
        parent: parent ?? null,
        group: null,
      },
    ],
    notes: state ? [] : [`Left out unless you name it: ${id}, whose status "${status}" pawl does not know.`],
    doubts: [],
    ticks: () => [statusTick(frontMatter), ...boxTicks],
  };
}

/** Each is read alone, since Backlog.md has written some that are no YAML, such as `assignee: @me`. */
function fieldOf(frontMatter: string, key: string): unknown {
  const [field, rest] = new RegExp(String.raw`^${key}:(.*)(?:\r?\n(?:[ \t]|- ).*)*`, "m").exec(frontMatter) ?? [];
  const { value } = parseYaml(field ?? "", { schema: "failsafe" });
  return z.record(z.string(), z.unknown()).safeParse(value).data?.[key] ?? rest?.trim();
}

function statusTick(frontMatter: string): Splice {
  const found = /^(status:[ \t]*["']?)(.*?)["']?[ \t]*(?: #.*)?$/m.exec(frontMatter);
  const [, lead = "", old = ""] = found ?? [];
  const start = (found?.index ?? 0) + lead.length;
  return { start, end: start + old.length, text: lead.endsWith(":") ? " Done" : "Done" };
}
