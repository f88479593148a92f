/**
 * Deadlines only catch a hang: the tests run real processes, at times on a machine that is several times too slow.
 * A process that is meant to hang sleeps for ten minutes, so that no test passes by outliving it.
 */
export const TEST_DEADLINE_MS = 480_000;

/** For one wait or one process within a test. It runs out first, so that the failure says what was waited for. */
export const WAIT_DEADLINE_MS = TEST_DEADLINE_MS / 2;

export const PATIENTLY = { timeout: WAIT_DEADLINE_MS, interval: 50 };
