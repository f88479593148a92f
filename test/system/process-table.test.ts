import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { processTable, psCommand } from "../../src/system/process-table.ts";

test.skipIf(!existsSync("/bin/ps"))("`ps`, which serves where there is no /proc, tells the same of a process", () => {
  const [{ birth, ...entry }] = psCommand.entries([process.pid]);
  expect(processTable.entries([process.pid])).toMatchObject([entry]);
  expect(birth).toMatch(/^\w{3} \w{3} \d+ [\d:]{8} \d{4}$/);
  expect(psCommand.pids()).toContain(process.ppid);
});
