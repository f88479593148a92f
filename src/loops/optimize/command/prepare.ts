import type { CommandRequest, PlanFor } from "../../../command/request.ts";
import { checksIn, rulesOf } from "../../../command/rules.ts";
import { PawlError } from "../../../system/errors.ts";
import type { OptimizeOptions } from "../command.ts";
import { optimizeLoop } from "../loop.ts";
import type { Optimization } from "../metric.ts";
import { parseQuantity, type Quantity } from "../quantity.ts";

const EXAMPLE = 'pawl optimize "make the parser faster" --time "node bench/parse.js"';

export async function prepare({
  words,
  options,
  openProject,
}: CommandRequest<OptimizeOptions>): Promise<PlanFor<typeof optimizeLoop>> {
  const { metric, time, build, holdout, metricName = null, minGain = 0 } = options;
  const objective = words.join(" ").trim();
  if (objective === "") throw new PawlError("usage", "There is no objective.", `Say what is to improve: ${EXAMPLE}`);
  const command = metric ?? time;
  if (command === undefined || (metric !== undefined && time !== undefined)) {
    throw new PawlError("usage", "Give either --metric or --time.", `Such as: ${EXAMPLE}`);
  }
  const [empty] = Object.entries({ metric, time, build, holdout }).find(([, typed]) => typed?.trim() === "") ?? [];
  if (empty) throw new PawlError("usage", `--${empty} needs a command.`);
  if (metricName !== null && time !== undefined) throw new PawlError("usage", "--metric-name needs --metric.");
  const target = options.target === undefined ? null : targetOf(`${options.target}`);

  const { project, config } = await openProject(options);
  const commands = checksIn(project, project.cwd, build === undefined ? [command] : [build, command]);
  const rules = {
    ...rulesOf(project, config, options, []),
    benchmark: { commands, isTimed: time !== undefined },
    holdout: checksIn(project, project.cwd, holdout === undefined ? [] : [holdout])[0] ?? null,
  };
  const direction = options.maximize ? "maximize" : "minimize";
  const input: Optimization = { rules, metricName, direction, target, minGain };
  return { kind: "run", loop: optimizeLoop, project, config, objective, input };
}

function targetOf(typed: string): Quantity {
  const target = parseQuantity(typed);
  if (target) return target;
  throw new PawlError("usage", `--target takes a number, such as 90, -0.5 or 200ms, and not "${typed}".`);
}
