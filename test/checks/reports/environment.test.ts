import { expect, test } from "vitest";
import { reportingEnvironment } from "../../../src/checks/reports/environment.ts";
import { createSandbox } from "../../support/sandbox.ts";

test("adds to what the person set", () => {
  expect(reportingEnvironment({ CI: "1", PYTEST_ADDOPTS: "-x", GOFLAGS: "-race" })).toEqual({
    CI: "1",
    PYTEST_ADDOPTS: "-x -rfEsxXp",
    GOFLAGS: "-race -test.v",
  });
});

test("keeps the flags that `go env -w` saved", () => {
  const sandbox = createSandbox();
  sandbox.write({ env: "GOPROXY=off\nGOFLAGS=-tags=slow\n" });
  expect(reportingEnvironment({ GOENV: `${sandbox.project}/env` }).GOFLAGS).toBe("-tags=slow -test.v");
  expect(reportingEnvironment(sandbox.env).GOFLAGS).toBe("-test.v");
});
