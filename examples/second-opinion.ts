// Asks three fresh readers one question about the project, and believes only an answer that they share.
//   pawl run examples/second-opinion.ts "Can a visitor reach the admin pages without logging in?"
import { defineLoop, defineRole, z } from "pawl-loops";

const reader = defineRole<{ question: string }>({
  name: "reader",
  access: "read",
  instructions: "Answer the question about the project in your working folder. Give the file and line that show it.",
  brief: "{{ question | fenced }}",
});

const answer = z.object({ yes: z.boolean(), evidence: z.string() });

export default defineLoop({
  name: "second-opinion",
  roles: [reader],
  async run(run) {
    run.startRound(1);
    const facts = { question: run.objective };
    const answers = await run.together(
      [1, 2, 3].map((n) => run.ask(`reader/${n}`, reader, facts, run.origin.base, answer)),
    );
    run.fields = { answers };
    run.highlights = answers.map(({ yes, evidence }) => `${yes ? "yes" : "no"}: ${evidence}`);

    const ayes = answers.filter(({ yes }) => yes).length;
    if (ayes === 0 || ayes === answers.length) return { status: "done", reason: `All say ${ayes ? "yes" : "no"}.` };
    return { status: "blocked", reason: "The readers disagree, so look for yourself.", isFinal: true };
  },
});
