import type { History } from "../../workspace/history.ts";
import { titleOf } from "../reports/execution.ts";
import type { TestResult } from "../reports/report.ts";
import { type Measure, protectionsOf } from "./measure.ts";
import { matching } from "./patterns.ts";

/** The names of those of `tests` that live in unprotected files, and so may go. `null` if there is no such file. */
export async function unprotectedTests(
  history: History,
  measure: Measure,
  tests: readonly TestResult[],
): Promise<string[] | null> {
  const protectionOf = protectionsOf(measure);
  const isUnprotected = matching(measure.unprotect);
  const files = [...(await history.files(measure.commit))].filter(([path]) =>
    ["tests", "inline-tests"].includes(protectionOf(path).kind),
  );
  if (!files.some(([path]) => isUnprotected(path))) return null;
  const texts = await history.texts(files.map(([, entry]) => entry));

  const liveInUnprotectedFile = ({ name, file }: TestResult): boolean => {
    const byPath = files.filter(([path]) => file && `/${path}`.endsWith(`/${file}`));
    // Many runners do not say where a test is, so look for its own name, less any parameters.
    const title = titleOf(name.replaceAll("::", " > ")).replace(/\[.*\]$/, "");
    const homes = byPath.length > 0 ? byPath : files.filter(([, { id }]) => texts.get(id)?.includes(title));
    // A name that is put together at run time is in no file, and gets the benefit of the doubt.
    return homes.length === 0 || homes.some(([path]) => isUnprotected(path));
  };
  return tests.filter(liveInUnprotectedFile).map(({ name }) => name);
}
