import type { Severity } from "../ratchet/finding.ts";
import type { Case } from "./ledger.ts";

const LEVELS: Record<Severity, string> = { critical: "error", major: "warning", minor: "note" };

/** SARIF 2.1.0 of the findings that still stand in the files. A deferred one is marked as suppressed. */
export function sarifOf(ledger: readonly Case[], { isComplete }: { isComplete: boolean }): object {
  const standing = ledger.filter(({ state }) => state === "open" || state === "deferred");
  const rules = [...new Set(standing.map(({ critic }) => critic))].map((id) => ({
    id,
    shortDescription: { text: `Found by the ${id} critic` },
  }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "pawl", rules } },
        invocations: [{ executionSuccessful: isComplete }],
        results: standing.map(resultOf),
      },
    ],
  };
}

function resultOf({ id, critic, critics, severity, title, fix, file, line, quote, state, ruling }: Case): object {
  // GitHub refuses a result that has no location, so one about the whole is put at the root.
  const uri = file.toWellFormed().split("/").map(encodeURIComponent).join("/") || ".";
  const region = line === null ? { startLine: 1 } : { startLine: line, snippet: { text: quote } };
  return {
    ruleId: critic,
    level: LEVELS[severity],
    // In SARIF's plain text, brackets make a link.
    message: {
      text:
        [title, fix]
          .filter(Boolean)
          .join("\n")
          .replace(/[\\[\]]/g, "\\$&") || severity,
    },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    suppressions: state === "deferred" ? [{ kind: "external", justification: ruling?.reason ?? "" }] : [],
    properties: { id, severity, critics },
  };
}
