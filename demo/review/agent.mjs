// A scripted agent. Like a real one, it knows only its prompt and the files.
import { readFileSync, writeFileSync } from "node:fs";

const prompt = readFileSync(0, "utf8");
const file = "backups.md";
const text = readFileSync(file, "utf8");

const size = "which holds 100 GB";
const command = "rsync -a --delete /media/backup/ ~/";
const found = (quote, severity, title, fix) => (text.includes(quote) ? [{ title, severity, file, quote, fix }] : []);

const findings = {
  "critic:facts": found(size, "major", "1 TB is 1,000 GB", "Say 1,000 GB."),
  "critic:safety": found(command, "critical", "This empties the reader's home folder", "Swap the two folders."),
  "critic:domain": [
    ...found(command, "major", "It copies in the wrong direction", "Copy from home to the drive."),
    { title: "Tapes are outdated", severity: "major", file, quote: "Store the tapes in a safe.", fix: "Cut it." },
  ],
  "critic:style": prompt.includes(size)
    ? found("Do it again", "major", "Too informal", "Say: Repeat the procedure.")
    : found("Do it again", "major", "The register is low", "Be formal."),
}[process.env.PAWL_ROLE];

if (findings) console.log(JSON.stringify({ findings }));
else if (process.env.PAWL_ROLE === "orchestrator") {
  const id = /^### (F\d+) .*Too informal/m.exec(prompt)?.[1];
  console.log(
    JSON.stringify({ rulings: id ? [{ id, action: "reject", reason: "Plain words suit a beginner." }] : [] }),
  );
} else {
  const [before, after] = text.includes(command)
    ? [command, "rsync -a ~/ /media/backup/"]
    : [size, "which holds 1,000 GB"];
  writeFileSync(file, text.replace(before, after));
  console.log("Everything is fixed.");
}
