import type { VNode } from "preact";
import type { SkillFile } from "../../../loops/skill/result.ts";
import type { RunView } from "../../views.ts";
import { compact, dotted, percent, plural } from "../format.ts";
import { Badge, type Tone } from "../parts/badge.tsx";
import { Meter } from "../parts/chart.tsx";
import { LongList } from "../parts/reveal.tsx";
import { Prose } from "../parts/text.tsx";
import { FoldedDiff } from "./diff.tsx";
import { Gate } from "./gate.tsx";

interface Arm {
  key: keyof SkillFile["arms"];
  name: string;
  tone: Tone;
}

const WITHOUT: Arm = { key: "withoutSkill", name: "Without the skill", tone: "plain" };
const BEFORE: Arm = { key: "before", name: "Before the edits", tone: "active" };
const AFTER: Arm = { key: "withSkill", name: "After the edits", tone: "good" };

export function Skill({ run, skill }: { run: RunView; skill: SkillFile }): VNode {
  const { adopted, gates, candidates, edits, drafts } = skill;
  const arms = adopted ? [WITHOUT, BEFORE, AFTER] : [WITHOUT, { ...BEFORE, name: "With the skill" }];
  return (
    <div class="stack">
      <div class="arms">
        {arms.map((arm) => (
          <ArmCard key={arm.key} arm={arm} figures={skill.arms[arm.key]} />
        ))}
      </div>
      {gates.map((gate) => (
        <Gate key={gate.id} run={run} gate={gate} summary={candidates.find(({ id }) => id === gate.id)?.summary} />
      ))}
      <Evals run={run} evals={skill.evals} arms={arms} />
      {edits.length > 0 && (
        <>
          <h2 class="section">Edits tried</h2>
          <ol class="card list">
            {edits.map(({ round, tried, verdict, evidence }) => (
              <li key={`${round} ${verdict}`} tabIndex={-1} data-item>
                <Badge word={verdict} />
                <div>
                  <Prose text={tried} />
                  <p class="detail">{evidence}</p>
                  {drafts
                    .filter((draft) => draft.round === round)
                    .map(({ id }) => (
                      <FoldedDiff key={id} title={`The diff of candidate ${id}`} run={run} name={`draft-${id}`} />
                    ))}
                </div>
                <span class="faint">round {round}</span>
              </li>
            ))}
          </ol>
        </>
      )}
    </div>
  );
}

function ArmCard({ arm, figures }: { arm: Arm; figures: SkillFile["arms"]["before"] }): VNode {
  if (!figures) {
    return (
      <section class="card panel arm">
        <h2>{arm.name}</h2>
        <p class="faint">Not measured.</p>
      </section>
    );
  }
  const { passRate, trials, tokens, seconds } = figures;
  const each = [tokens && `${compact(tokens.value)} tokens`, seconds && `${seconds.value.toFixed(1)}s`].filter(Boolean);
  return (
    <section class="card panel arm">
      <h2>{arm.name}</h2>
      <p>
        <b>{percent(passRate.value)}</b> pass (95% interval: {percent(passRate.low)} to {percent(passRate.high)})
      </p>
      <Meter share={passRate.value} interval={passRate} tone={arm.tone} />
      <small>{dotted(plural(trials, "trial"), each.length > 0 && `${each.join(" and ")} each`)}</small>
    </section>
  );
}

function Evals({ run, evals, arms }: { run: RunView; evals: SkillFile["evals"]; arms: Arm[] }): VNode {
  return (
    <>
      <h2 class="section">By eval</h2>
      <LongList items={evals} atOnce={50}>
        {(shown) => (
          <table class="card evals">
            <thead>
              <tr>
                <th>Eval</th>
                {arms.map(({ name }) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((task) => (
                <tr key={task.id}>
                  <td>
                    <a
                      href={
                        run.trials > 0 ? `#/runs/${run.id}/trials?${new URLSearchParams({ eval: task.id })}` : undefined
                      }
                    >
                      <span class="faint">{task.id}</span> {task.name}
                    </a>{" "}
                    {task.isHeldOut && <span class="tag">held out</span>}
                    {task.broken && <p class="detail">{task.broken.reason}</p>}
                  </td>
                  {arms.map(({ key, tone }) => (
                    <Rate key={key} rate={task[key]} broken={task.broken?.[key] ?? 0} tone={tone} />
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </LongList>
    </>
  );
}

function Rate({ rate, broken, tone }: { rate: number | null; broken: number; tone: Tone }): VNode {
  if (rate === null) return <td>{broken > 0 ? <Badge word="broken" /> : <span class="faint">not run</span>}</td>;
  return (
    <td>
      <span class="rate">
        {percent(rate)}
        <Meter share={rate} tone={tone} />
      </span>
      {broken > 0 && <small>{broken} broken</small>}
    </td>
  );
}
