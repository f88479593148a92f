import pLimit from "p-limit";
import { z } from "zod";
import type { Run, Snapshot } from "../../api.ts";
import { confirmClaims } from "../../judging/confirmation.ts";
import { type FollowUp, followUpText, withFixed } from "../../judging/follow-up.ts";
import type { Case, RawFinding } from "../../judging/ledger.ts";
import type { Part } from "../../judging/parts.ts";
import { REPRO_GUIDE, type Repros } from "../../judging/repros.ts";
import { claimSchema } from "../../ratchet/finding.ts";
import { criticRole, type Purpose, purposeFor } from "./critics.ts";

interface CriticPass {
  at: Snapshot;
  critics: string[];
  purpose: Purpose;
  parts: Part[];
  /** The parts hold what has changed since the last reading, and not all of the work. */
  isChange: boolean;
  earlier: Pick<FollowUp, "asked" | "change">;
  repros: Repros;
}

interface Critique {
  findings: RawFinding[];
  /** The ids of the earlier findings that are said to be fixed. */
  fixed: string[];
}

const READINGS_AT_ONCE = 32;
const NO_TEXT: Part = {
  paths: [],
  text: "It changed only files that are not shown, such as binary or generated ones.",
};

/** Has every critic read every part, side by side. If one cannot, `onPartial` gets what the others found. */
export async function readByAll(
  run: Run,
  key: string,
  pass: CriticPass,
  onPartial: (findings: RawFinding[]) => void,
): Promise<Critique> {
  const { critics, earlier } = pass;
  const parts = pass.parts.length > 0 ? pass.parts : [NO_TEXT];
  const partOf = ({ file }: Case): Part | undefined => parts.find(({ paths }) => paths.includes(file)) ?? parts[0];

  // A call that waits for a slot holds its prompt, and there may be hundreds.
  const limit = pLimit(Math.max(READINGS_AT_ONCE, run.limits.concurrency));
  const readings = parts.flatMap((part, index) =>
    critics.flatMap((critic) => {
      const asked = earlier.asked.filter((known) => known.critics.includes(critic) && partOf(known) === part);
      if (part === NO_TEXT && asked.length === 0) return [];
      return limit(() => read(run, `${key}/${critic}/${index + 1}`, pass, { critic, part, number: index + 1, asked }));
    }),
  );
  const results = await Promise.allSettled(readings);
  const critiques = results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
  const findings = critiques.flatMap((critique) => critique.findings);
  const failure = results.find((result) => result.status === "rejected");
  if (!failure) return { findings, fixed: critiques.flatMap(({ fixed }) => fixed) };
  onPartial(findings);
  throw failure.reason;
}

async function read(
  run: Run,
  key: string,
  { at, purpose, parts, isChange, earlier, repros }: CriticPass,
  { critic, part, number, asked }: { critic: string; part: Part; number: number; asked: Case[] },
): Promise<Critique> {
  const role = criticRole(critic);
  const common = { ...purposeFor(critic, purpose), reproGuide: REPRO_GUIDE };
  // After a restart all of the work is read again, which does not show what was changed.
  const change = isChange ? "" : earlier.change;
  const facts = {
    ...common,
    job: "read" as const,
    text: part.text,
    part: number,
    parts: parts.length,
    subfolder: run.origin.subfolder,
    isChange,
    earlier: followUpText(asked, change),
  };
  const reply = await run.ask(key, role, facts, at, withFixed({ findings: z.array(claimSchema) }, asked));
  const findings = await confirmClaims(run, key, {
    commit: at.commit,
    claims: reply.findings,
    shown: part.paths,
    earlier: asked,
    repros,
    askAgain: (place, secondLook, schema) =>
      run.tryAsk(place, role, { ...common, job: "second look", secondLook }, at, schema),
  });
  return { findings: findings.map((finding) => ({ ...finding, critic })), fixed: reply.fixed ?? [] };
}
