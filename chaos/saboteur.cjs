// Preloaded into pawl. It counts what pawl does to the world, and strikes at the effect that CHAOS_STRIKE names.
// A count, unlike a time, means the same place on a busy machine, and can fall between two writes that follow closely.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { join } = require("node:path");

const { at, kill, afterMs, shell, jumpMs } = JSON.parse(process.env.CHAOS_STRIKE);
const { writeFileSync } = fs;
let effects = 0;

watch(fs, ["writeFileSync", "writeSync", "renameSync", "linkSync", "copyFileSync", "mkdirSync", "rmSync"]);
watch(childProcess, ["spawn"]);
syncBuiltinESMExports();
process.on("exit", () => writeFileSync(join(process.env.CHAOS_DESK, "effects"), String(effects)));

function watch(module, names) {
  for (const name of names) {
    const original = module[name];
    module[name] = (...args) => {
      const [target, data, ...rest] = args;
      const writeHalf = () => name.startsWith("write") && original(target, halfOf(data), ...optionsAmong(rest));
      if (++effects === at) strike(writeHalf);
      return original(...args);
    };
  }
}

function strike(writeHalf) {
  const die = () => process.kill(process.pid, "SIGKILL");
  if (shell) childProcess.spawnSync("sh", ["-c", shell], { stdio: "ignore" });
  if (jumpMs) moveClock(jumpMs);
  if (kill && afterMs) setTimeout(die, afterMs).unref();
  else if (kill) {
    // The write fails if `shell` has just removed its folder, and the kill must come all the same.
    try {
      writeHalf();
    } finally {
      die();
    }
  }
}

function halfOf(data) {
  return Buffer.from(data).subarray(0, data.length >> 1);
}

/** Those that say how a file is opened, and not the offsets into data that has just been halved. */
function optionsAmong(args) {
  return args.filter((arg) => arg instanceof Object);
}

function moveClock(byMs) {
  const { now } = Date;
  Date.now = () => now() + byMs;
  globalThis.Date = new Proxy(Date, {
    construct: (real, args) => new real(...(args.length > 0 ? args : [Date.now()])),
  });
}
