// Plays the trials by doing just what the skill says, and the improver by trying four ideas in turn.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const prompt = readFileSync(0, "utf8");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "");

function trial(skill) {
  let slug = /slug for "(.*)"/.exec(prompt)[1].toLowerCase();
  if (skill.includes("Leave out punctuation")) slug = slug.replace(/\p{P}/gu, "");
  for (const [, word, spelling] of skill.matchAll(/Spell (\S+) as (\w+)/g)) slug = slug.replace(word, spelling);
  if (skill.includes("Drop the accents")) slug = plain(slug);
  writeFileSync("slug.txt", `${slug.replaceAll(" ", "-")}\n`);
  return "I wrote the slug.";
}

function improve() {
  const tasks = [...prompt.matchAll(/^task: (.*)/gm)].map(([, task]) => task);
  const words = tasks.flatMap((task) => task.toLowerCase().match(/\p{L}+/gu)).filter((word) => word !== plain(word));
  const ideas = [
    [`When told: ${tasks[0]} Answer with what its check looks for.`, "Gives the answer to a failing task."],
    ["Take a deep breath, and be VERY careful.", "Tells the agent to be very careful."],
    [words.map((word) => `Spell ${word} as ${plain(word)}.`).join(" "), "Lists the spelling of each word that failed."],
    ["Drop the accents from letters, since URLs must be ASCII.", "Says to drop accents, since URLs must be ASCII."],
  ];
  const [rule, summary] = ideas[prompt.match(/^\{"tried"/gm)?.length ?? 0] ?? [];
  if (rule) appendFileSync("SKILL.md", `- ${rule}\n`);
  return summary ?? "I have no more ideas.";
}

const { PAWL_ROLE, PAWL_SKILL } = process.env;
console.log(
  PAWL_ROLE === "improver" ? improve() : trial(PAWL_SKILL ? readFileSync(join(PAWL_SKILL, "SKILL.md"), "utf8") : ""),
);
