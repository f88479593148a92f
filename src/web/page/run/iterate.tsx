import type { VNode } from "preact";
import type { IterateFile } from "../../../loops/iterate/result.ts";
import { dotted, plural } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { Disclosure, LongList } from "../parts/reveal.tsx";
import { Facts, Prose } from "../parts/text.tsx";

export function Requirements({ requirements }: Pick<IterateFile, "requirements">): VNode {
  return (
    <LongList items={requirements} atOnce={100}>
      {(shown) => (
        <ul class="card list">
          {shown.map(({ id, title, state, wasAlreadyMet, score, rounds, reason, criteria }) => (
            <li key={id} tabIndex={-1} data-item>
              <Badge word={state} />
              <div>
                <h2>
                  <span class="faint">{id}</span> <Prose text={title} />
                </h2>
                {reason && (
                  <p class="detail">
                    <Prose text={reason} />
                  </p>
                )}
                {criteria.length > 0 && <Criteria criteria={criteria} />}
              </div>
              <span class="faint">
                {dotted(
                  wasAlreadyMet && "already met",
                  score !== null && `score ${score}`,
                  rounds > 0 && plural(rounds, "round"),
                )}
              </span>
            </li>
          ))}
        </ul>
      )}
    </LongList>
  );
}

function Criteria({ criteria }: { criteria: string[] }): VNode {
  return (
    <Disclosure title={plural(criteria.length, "criterion", "criteria")}>
      <ul class="bullets">
        {criteria.map((criterion) => (
          <li key={criterion}>
            <Prose text={criterion} />
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}

export function Workflow({
  workflow: { steps, waiting, history },
  proof,
}: Pick<IterateFile, "workflow" | "proof">): VNode {
  const leftOut = steps.filter(({ isLeftOut }) => isLeftOut);
  return (
    <div class="stack">
      {proof && <Proof proof={proof} />}
      <ol class="card list">
        {steps
          .filter(({ isLeftOut }) => !isLeftOut)
          .map((step, index) => (
            <Step key={step.name} step={step} number={index + 1} />
          ))}
        {waiting.map(({ name, command, problem }) => (
          <li key={name} tabIndex={-1} data-item>
            <Badge word="held" />
            <div>
              <h2>{name}</h2>
              <code>$ {command}</code>
              <p class="detail">Against: {problem}</p>
              <p class="detail">
                It does not run until you allow it: <code>pawl iterate --approve {name}</code>
              </p>
            </div>
          </li>
        ))}
      </ol>
      {leftOut.length > 0 && (
        <>
          <h2 class="section">
            Left out on trial <span>No builder is given these for now</span>
          </h2>
          <ul class="card list">
            {leftOut.map((step) => (
              <Step key={step.name} step={step} />
            ))}
          </ul>
        </>
      )}
      <p class="faint">
        Requirements differ, so a step's standing is an observation. <code>pawl iterate --prove STEP</code> gives proof.
      </p>
      {history.length > 0 && (
        <section class="card entry">
          <h2>How it came to be</h2>
          {history.map(({ occasion, text }) => (
            <div key={`${occasion} ${text}`}>
              <Prose text={text} />
              <p class="detail">{occasion}</p>
            </div>
          ))}
        </section>
      )}
    </div>
  );
}

/** One that is left out has no number. */
function Step({ step, number }: { step: IterateFile["workflow"]["steps"][number]; number?: number }): VNode {
  const { name, kind, text, standing, evidence, isLeftOut } = step;
  return (
    <li tabIndex={-1} data-item>
      <Badge word={isLeftOut ? "left out" : standing} />
      <div>
        <h2>
          <span class="faint">{number}</span> {name}
        </h2>
        <p>{kind === "command" ? <code>$ {text}</code> : <Prose text={text} />}</p>
        <p class="detail">{dotted(isLeftOut && standing, evidence)}</p>
      </div>
    </li>
  );
}

function Proof({ proof }: { proof: NonNullable<IterateFile["proof"]> }): VNode {
  const { step, verdict, wins, losses, ties, trials, requirements, extraTokens } = proof;
  const tokens =
    extraTokens !== null && `${plural(Math.abs(extraTokens), "token")} ${extraTokens < 0 ? "fewer" : "more"} a build`;
  return (
    <section class="card entry">
      <header>
        <h2>The proof of the step “{step}”</h2>
        <Badge word={verdict} />
      </header>
      <Facts
        lead={`With it, ${plural(wins, "pair")} went better, ${losses} worse and ${ties} the same`}
        facts={[`${plural(trials, "trial")} of ${plural(requirements, "requirement")}`, tokens]}
      />
    </section>
  );
}
