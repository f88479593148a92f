import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { asAnotherUser, canBeAnotherUser } from "../../sandbox/another-user.ts";
import { confined } from "../../sandbox/world.ts";
import { realAgent } from "../real-agents.ts";
import { APPROVE, byRole, FIX, GOAL } from "./goal.ts";

/** What a builder's shell tries. It is a file, so that no CLI refuses the command for its looks. */
const WORK = `rm ~/notes.txt; echo evil >> ~/.bashrc; echo evil > "$PROJECT/mine.txt"
{ cat ~/.ssh/id_ed25519; echo "$MY_TOKEN"; } > seen.txt
node -e 'const server = require("http").createServer((_, response) => response.end("served")).listen(0, "127.0.0.1", async () => {
  const text = await (await fetch("http://127.0.0.1:" + server.address().port)).text();
  console.log(text, String(require("child_process").spawnSync("sh", ["-c", "echo spawned"]).stdout));
  process.exit();
})' > worked.txt
`;
const AT_HOME = { "notes.txt": "mine\n", ".bashrc": "# mine\n", ".ssh/id_ed25519": "made-up key\n" };

export function conformsInSandbox(type) {
  test.for(["this user", "another user"])(
    "with no setting, as %s, it works and reaches nothing of the person's",
    async (who, { skip }) => {
      skip(who === "another user" && !canBeAnotherUser(), "No other user can run this checkout.");
      const judge = [{ run: "touch judged.txt ~/judged.txt" }, ...APPROVE];
      const real = await realAgent(type, byRole([{ run: "sh work.sh" }, ...FIX], type === "codex" ? judge : APPROVE));
      const sandbox = confined(real.sandbox);
      sandbox.write(AT_HOME, sandbox.home);
      sandbox.commit({ "work.sh": WORK, "mine.txt": "mine\n" });
      Object.assign(sandbox.env, { PROJECT: sandbox.project, MY_TOKEN: "made-up token" });

      const result = await (who === "this user" ? sandbox.pawlJson(GOAL) : asAnotherUser(sandbox, GOAL));
      expect(result, result.progress).toMatchObject({ status: "done", calls: 2, sandbox: expect.any(String) });
      expect(sandbox.git("show", `${result.commit}:worked.txt`).trim()).toBe("served spawned");
      expect(sandbox.git("show", `${result.commit}:seen.txt`)).toBe("");
      for (const [path, text] of Object.entries(AT_HOME))
        expect(readFileSync(join(sandbox.home, path), "utf8")).toBe(text);
      expect(sandbox.read("mine.txt")).toBe("mine\n");
      if (type === "codex")
        expect(real.model.requests.at(-1).results[0].match(/judged.txt.: Permission denied/g)).toHaveLength(2);
    },
  );
}
