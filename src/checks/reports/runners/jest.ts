import { nested, type OpenRun, type Reader, readCounts, vocabulary, wholeFile } from "../run.ts";
import { Outline } from "./outline.ts";

const FILE = /^ ?(PASS|FAIL) {1,2}(\S.*?)(?: \([\d.]+ (?:m?s|MB heap size)[^()]*\))?$/;
const LISTED = /^( {2,})(?:([✓√✕×]|○(?= skipped )|✎(?= todo )) )?(\S.*?)(?: \([\d.]+ ?m?s\))?$/;
const MARKS = vocabulary({ passed: "✓ √", failed: "✕ ×", skipped: "○ ✎" });
const COUNTS = vocabulary({ passed: "passed", failed: "failed", skipped: "skipped todo" });

/** Jest names the tests that fail, and every test with `--verbose` or when it runs a single file. */
export function jest(run: OpenRun): Reader {
  const outline = new Outline();
  let file = "";
  let section: "listing" | "messages" | "none" = "none";
  let fileFailed = false;

  function readListed([, indent = "", mark = "", title = ""]: RegExpExecArray): void {
    const status = MARKS.get(mark);
    const ownTitle = status === "skipped" ? title.replace(/^\w+ /, "") : title;
    if (status) run.add({ name: nested(file, outline.nameOf(indent, ownTitle)), status, file });
    else outline.open(indent, title);
  }

  function readFailure(title: string): void {
    if (title === "Test suite failed to run") run.addOnce(wholeFile(file, "failed"));
    else if (title !== "Console") run.addOnce({ name: nested(file, ...title.split(" › ")), status: "failed", file });
  }

  function conclude(summary: string): void {
    const totals = readCounts(summary, COUNTS);
    totals.failed += run.tests.filter((test) => test.wholeFile).length;
    run.conclude(totals);
    section = "none";
  }

  return {
    line(text) {
      const heading = FILE.exec(text);
      if (heading) {
        file = (heading[2] ?? "").replace(/(^| )\.\//, "$1");
        fileFailed = heading[1] === "FAIL";
        section = "listing";
      } else if (/^Tests: +(?:\d+ \w+, )*\d+ total$/.test(text)) conclude(text);
      else if (section !== "none" && text.startsWith("  ● ")) {
        section = "messages";
        if (fileFailed) readFailure(text.slice(4));
      } else if (section === "listing") {
        const listed = LISTED.exec(text);
        if (listed) readListed(listed);
        else section = "messages";
      }
    },
  };
}
