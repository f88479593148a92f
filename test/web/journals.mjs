import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";

/** Makes a real run's journal as long as `length`, by playing its rounds over again under new numbers. */
export function lengthenJournal(path, length) {
  const entries = readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => ({ ...JSON.parse(line), sum: undefined }));
  const rounds = entries.filter(({ key }) => key?.startsWith("round/"));
  const count = rounds.filter(({ type }) => type === "round-started").length;
  const longer = entries.slice(0, entries.indexOf(rounds[0]));
  for (let earlier = 0; longer.length < length; earlier += count) {
    for (const { key, round, ...rest } of rounds) {
      const renumbered = key.replace(/\d+/, (number) => Number(number) + earlier);
      longer.push({ ...rest, key: renumbered, round: round && round + earlier });
    }
  }
  writeJournal(path, [...longer, entries.at(-1)]);
}

function writeJournal(path, entries) {
  let sum = "";
  const lines = entries.map((entry) => {
    const body = JSON.stringify(entry);
    sum = createHash("sha256").update(sum).update(body).digest("hex").slice(0, 16);
    return `${body.slice(0, -1)},"sum":"${sum}"}\n`;
  });
  writeFileSync(path, lines.join(""));
}
