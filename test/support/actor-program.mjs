// A command agent that plays an `Actor`, for runs of the built CLI. Its module's `actorIn` is given the folder.
import { readFileSync } from "node:fs";
import { folderFiles } from "./folder-files.mjs";

const [module, folder] = process.argv.slice(2);
const { PAWL_ROLE: role, PAWL_SCHEMA: schemaFile } = process.env;
const schema = schemaFile && JSON.parse(readFileSync(schemaFile, "utf8"));
const actor = (await import(module)).actorIn(folder);
const reply = (await actor({ role, prompt: readFileSync(0, "utf8"), schema, ...folderFiles(".") })) ?? "Done.";
console.log(typeof reply === "string" ? reply : JSON.stringify(reply));
