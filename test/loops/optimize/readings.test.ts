import { expect, test } from "vitest";
import { seeded } from "../../../src/judging/chance.ts";
import { formatQuantity, inUnit, parseQuantity } from "../../../src/loops/optimize/quantity.ts";
import { chooseReading, readingsIn } from "../../../src/loops/optimize/readings.ts";

const read = (stdout: string, { stderr = "", name = null, objective = "go faster" } = {}) =>
  chooseReading(readingsIn({ stdout, stderr }), name, objective)?.quantity?.value;

test.each([
  ["0", 0],
  ["-0", 0],
  ["score: -12.5", -12.5],
  ["loss=−3", -3],
  ["1e-3", 0.001],
  ["4.2E+06 ops", 4_200_000],
  ["total 1,234.5", 1234.5],
  ["12,345,678 bytes", 12_345_678],
  ["1_000", 1000],
  ["3,4,5", 5],
  ["Abdeckung: 87,5 %", 87.5],
  ["coverage: 87.5% of statements", 87.5],
  ["It took .25 seconds.", 0.25],
  ["The answer is 42.", 42],
  ["balance -$1,200.50", -1200.5],
  ['{"n": 100, "ms":12.5}', 12.5],
  ["\u001b[1;32m87.5\u001b[0m\u001b[39m%", 87.5],
  ["\ufeff12\r\n\r\n", 12],
  ["10%\r50%\r7 ms\r\n", 7],
  ["1000 items\n12 ms\nDone\n", 12],
  ["12 ms at p95, in utf-8, on v22.1.0 and 1.2.3", 12],
  ["mean 12.3 ms ± 0.4 ms", 12.3],
  ["x 1,024 ops/sec ±0.52%", 1024],
  ["real\t1m2.5s", 62.5],
  ["rows 5-7", 7],
  ["info: 3 nanoseconds", 3],
  ["METRIC total_µs=15200\nDone in 3 s", 15200],
  ["METRIC a=1\nMETRIC b=2\nMETRIC a=3", 3],
  ["  METRIC val.bpb = -1.5e-2 (of 3)", -0.015],
  ["BenchmarkA-2 \t 900\t 85.5 ns/op\t 8 B/op\nBenchmarkB-2 \t 9\t 7 ns/op\nPASS\nok  \ta.b/c\t1.2s\n", 85.5],
  ["BenchmarkA-2 \t 900\t 85.5 ns/op\t 8 B/op\t 2 allocs/op\n", 2],
  ["ok  \ta.b/c\t1.2s\n", 1.2],
  ["", undefined],
  ["all is well", undefined],
  ["epoch 3\nloss: NaN", undefined],
  ["epoch 3\nloss: -inf", undefined],
  ["1e999", undefined],
  ["3 runs\nMETRIC ms=", undefined],
  ["3 runs\nMETRIC ms=undefined", undefined],
])("%j is %s", (output, value) => {
  expect(read(output)).toBe(value);
});

test.each([
  ["", "took 12 ms", 12],
  ["12 ms", "(node:4711) Warning: 1 listener", 12],
  ["Parsed 1000 items", "51200", 51200],
  ["Parsed 1000 items", "METRIC ms=12", 12],
])("%j with %j on standard error is %s", (stdout, stderr, value) => {
  expect(read(stdout, { stderr })).toBe(value);
});

test("of several METRIC lines, the one that is named counts", () => {
  const output = "METRIC ms=1\nMETRIC memory=2\nMETRIC size=3";
  expect(read(output, { objective: "Use less memory for items" })).toBe(2);
  expect(read(output, { objective: "Use less memory", name: "size" })).toBe(3);
  expect(read(output, { name: "speed" })).toBeUndefined();
});

test.each([
  ["a.py   81   40   51%   3-9\n-----\nTOTAL   90   40   56%\n1 passed in 0.36s", 56],
  ["TOTAL   90   40   12   2   55.56%\r\n=== 1 passed in 0.36s ===\r\n", 55.56],
  ["All files |   80 |  50 |  75 |  81.5 |\n a.js |  70 |  50 |  60 |  72 | 5-9\n------|---", 81.5],
  ["All files |   80 |  50 |  75 |  81.5 |\nBranches: 50%", 50],
  ["All files |   80 |  50 |  75 |  81.5 |\n12 s", 12],
  ["TOTAL 3 files\n1 passed in 0.36s", 0.36],
])("the coverage in %j is %s", (output, value) => {
  expect(read(output, { objective: "Raise coverage" })).toBe(value);
});

test("a table of coverage does not count where the objective is another", () => {
  expect(read("TOTAL   90   40   56%\n1 passed in 0.36s")).toBe(0.36);
});

test("a unit that changes with the value is converted", () => {
  const converted = (text: string, unit: string) => inUnit(parseQuantity(text), unit);
  expect([converted("900 ms", "s"), converted("1.2s", "ms"), converted("2M", "K")]).toEqual([0.9, 1200, 2048]);
  expect([converted("7", "ms"), converted("7 kB", "ms"), converted("7%", "s")]).toEqual([7, undefined, undefined]);
});

test("any number is read back, however a program prints it", () => {
  const chance = seeded("numbers");
  for (let time = 0; time < 500; time++) {
    const value = Number(((chance() - 0.5) * 10 ** Math.floor(chance() * 30 - 15)).toPrecision(6));
    const unit = ["", "%", "ms"][time % 3];
    for (const text of [`${value}`, value.toExponential(), formatQuantity({ value, unit }, 10)]) {
      expect(read(`run ${time}\nresult: ${text}\n`), text).toBe(value);
    }
  }
});
