import type { VNode } from "preact";
import type { RunView } from "../../views.ts";
import { clockOf, dayOf } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { Disclosure } from "../parts/reveal.tsx";
import { Commands, Facts, Prose } from "../parts/text.tsx";
import { preamble } from "../source.ts";
import { Checks } from "./output.tsx";
import { Stats } from "./stats.tsx";

const MAX_TITLE_LENGTH = 140;

/** What happened, what it cost, and what to do with it. */
export function Summary({ run }: { run: RunView }): VNode {
  const { id, loop, objective, startedAt, status, reason, details, unreadNotes, next, changes, pullRequest } = run;
  const [firstLine = ""] = objective.trim().split("\n");
  const title = firstLine.length > MAX_TITLE_LENGTH ? `${firstLine.slice(0, MAX_TITLE_LENGTH)}…` : firstLine;
  const fateOfNote = run.takesNotes ? "Your note waits for the next round" : "The run ended without reading your note";
  return (
    <>
      <header class="page-head">
        <div class="titles">
          <Facts lead={loop} facts={[startedAt && `${dayOf(startedAt)}, ${clockOf(startedAt)}`, id]} />
          <h1>{title}</h1>
        </div>
      </header>
      {title !== objective.trim() && (
        <Disclosure title="The whole objective">
          <pre class="card block">{objective}</pre>
        </Disclosure>
      )}
      <section class="card summary" aria-label="Summary">
        <div class="outcome">
          <Badge word={status} />
          <div>
            <p>
              <Prose text={reason} />
            </p>
            {[...details, ...unreadNotes.map((note) => `${fateOfNote}: ${note}`)].map((line) => (
              <p key={line} class="detail">
                <Prose text={line} />
              </p>
            ))}
            {pullRequest && (
              <p class="detail">
                Pull request:{" "}
                <a href={pullRequest} target="_blank" rel="noreferrer">
                  {pullRequest}
                </a>
              </p>
            )}
          </div>
          {changes !== "none" && <span class={changes === "unapplied" ? "tag unapplied" : "tag"}>{changes}</span>}
        </div>
        <Stats run={run} />
        <Checks checks={run.checks} />
        {next.length > 0 && !preamble.shared && <Commands commands={next} />}
      </section>
    </>
  );
}
