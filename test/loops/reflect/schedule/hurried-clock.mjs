// Preloaded into `pawl schedule --foreground`: each SIGUSR2 moves its clock on by a day.
const DAY_MS = 24 * 60 * 60 * 1000;
const { Date: RealDate, setTimeout: realTimeout } = globalThis;

// Twelve hours from the night, so that none comes by itself.
let ahead = new RealDate(2030, 0, 1, 14).getTime() - RealDate.now();
process.on("SIGUSR2", () => {
  ahead += DAY_MS;
});

globalThis.Date = class extends RealDate {
  constructor(...args) {
    super(...(args.length > 0 ? args : [Date.now()]));
  }
  static now = () => RealDate.now() + ahead;
};

// The scheduling library looks at the clock every 30 seconds.
globalThis.setTimeout = (callback, ms, ...args) => realTimeout(callback, ms === 30_000 ? 20 : ms, ...args);
