import type { VNode } from "preact";
import type { RunView } from "../../views.ts";
import { RunDecisions } from "../decisions/of-run.tsx";
import { Empty, Pending } from "../parts/placeholders.tsx";
import { Prose } from "../parts/text.tsx";
import { useTitle } from "../route.ts";
import { useAnswer } from "../source.ts";
import { RunningApp } from "./app.tsx";
import { Builders } from "./builders.tsx";
import { CallDrawer } from "./call.tsx";
import { Diff } from "./diff.tsx";
import { Figures } from "./figures.tsx";
import { Findings } from "./findings.tsx";
import { Requirements, Workflow } from "./iterate.tsx";
import { OutputDrawer } from "./output.tsx";
import { Rubric } from "./rubric.tsx";
import { Rulings } from "./rulings.tsx";
import { Skill } from "./skill.tsx";
import { Summary } from "./summary.tsx";
import { Timeline } from "./timeline.tsx";
import { Trials } from "./trials.tsx";

interface Tab {
  name: string;
  count?: number;
  content: VNode;
}

interface Props {
  id: string;
  tab: string | undefined;
  query: URLSearchParams;
}

export function RunPage({ id, tab, query }: Props): VNode {
  const { view: run, problem } = useAnswer<RunView>(`runs/${id}`, "live");
  useTitle(run ? `${run.status}: ${run.objective}` : "Run");
  if (problem) {
    return (
      <Empty title="This run cannot be shown">
        <Prose text={problem} />
        <a href="#/">Show all runs</a>
      </Empty>
    );
  }
  if (!run) return <Pending />;

  const tabs = tabsOf(run, query);
  const chosen = tabs.find(({ name }) => name.toLowerCase() === tab) ?? tabs[0];
  const [call, output] = [Number(query.get("call")), query.get("output")];
  return (
    <>
      <Summary run={run} />
      <RunDecisions id={run.id} />
      <nav class="tabs" aria-label="Parts of the run">
        {tabs.map(({ name, count }, index) => (
          <a
            key={name}
            href={`#/runs/${id}/${name.toLowerCase()}`}
            data-key={index + 1}
            aria-current={name === chosen?.name && "page"}
          >
            {name} {count !== undefined && <small>{count}</small>}
          </a>
        ))}
      </nav>
      {chosen?.content}
      {call > 0 && <CallDrawer key={call} run={run} number={call} />}
      {output && <OutputDrawer key={output} run={run} id={output} />}
    </>
  );
}

function tabsOf(run: RunView, query: URLSearchParams): Tab[] {
  const { skill, iterate, rubric, findings, trials, app, changes, result } = run;
  const rulings = run.rulings.reduce((sum, { count }) => sum + count, 0);
  const requirements = iterate?.requirements ?? [];
  const timeline = (
    <div class="columns">
      <Timeline run={run} page={Number(query.get("page")) || (run.isDriven ? run.pages : 1)} />
      <Figures run={run} />
    </div>
  );
  const tabs: (Tab | false | null)[] = [
    { name: "Timeline", content: timeline },
    skill && { name: "Skill", content: <Skill run={run} skill={skill} /> },
    requirements.length > 0 && {
      name: "Requirements",
      content: <Requirements requirements={requirements} />,
    },
    iterate && { name: "Workflow", content: <Workflow workflow={iterate.workflow} proof={iterate.proof} /> },
    run.hasBuilders && { name: "Builders", content: <Builders run={run} /> },
    trials > 0 && { name: "Trials", count: trials, content: <Trials run={run} /> },
    findings !== null && { name: "Findings", count: findings, content: <Findings run={run} /> },
    rubric && { name: "Rubric", content: <Rubric rubric={rubric} /> },
    app && { name: "App", content: <RunningApp run={run} app={app} /> },
    changes !== "none" && { name: "Changes", content: <Diff run={run} name="all" /> },
    rulings > 0 && { name: "Rulings", count: rulings, content: <Rulings run={run} /> },
    result !== null && { name: "Result", content: <pre class="card block">{result}</pre> },
  ];
  return tabs.flatMap((tab) => tab || []);
}
