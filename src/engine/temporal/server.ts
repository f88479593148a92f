import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { ExecutorConfig } from "../../config/schema.ts";
import { hasCode, messageOf, PawlError } from "../../system/errors.ts";

export type Sdk = typeof import("@temporalio/client");

const INSTALL = "npm install @temporalio/client@1.24 @temporalio/worker@1.24 @temporalio/activity@1.24";

/** The one type of activity. What it is to do lies in its bundle. */
export const ACTIVITY = "pawlStep";

interface ConnectionOptions {
  address: string;
  apiKey: string | undefined;
  tls: boolean | { serverRootCACertificate?: Buffer; clientCertPair?: { crt: Buffer; key: Buffer } };
}

/** The SDK is an optional peer: it is nine times the size of the rest. */
export async function loadSdk<Module>(loading: Promise<Module>): Promise<Module> {
  try {
    return await loading;
  } catch (error) {
    if (!hasCode(error, "ERR_MODULE_NOT_FOUND")) throw error;
    const hint = `Install it beside pawl, adding -g if pawl is installed so: ${INSTALL}`;
    throw new PawlError("usage", "`executor: temporal` needs Temporal's SDK, which is not installed.", hint);
  }
}

export async function connect<Connection>(
  config: ExecutorConfig,
  projectHome: string,
  open: (options: ConnectionOptions) => Promise<Connection>,
): Promise<Connection> {
  const options = connectionOptions(config, projectHome);
  return open(options).catch((error: unknown) => {
    const hint = "Start one with `temporal server start-dev`, or correct `executor` in pawl.yaml.";
    const report = messageOf(error instanceof Error && error.cause ? error.cause : error);
    // A worker's connection fails with a dump of nested Rust values, whose innermost says it in words.
    const cause = [...report.matchAll(/\bmessage: "([^"]+)"/g)].at(-1)?.[1] ?? report;
    throw new PawlError("surroundings", `No Temporal server lets pawl in at ${config.address}: ${cause}`, hint);
  });
}

function connectionOptions({ address, apiKey, tls }: ExecutorConfig, projectHome: string): ConnectionOptions {
  const variable = apiKey?.slice(2, -1);
  const key = variable && process.env[variable];
  if (variable && !key) throw new PawlError("usage", `\`executor.apiKey\` needs ${variable}, which is not set.`);
  // A key must not travel in the clear unless the person says so.
  if (typeof tls !== "object") return { address, apiKey: key, tls: tls ?? key !== undefined };

  const read = (path: string): Buffer => readFileSync(resolve(projectHome, path));
  if (!tls.cert !== !tls.key) throw new PawlError("usage", "`executor.tls` needs both `cert` and `key`, or neither.");
  const clientCertPair = tls.cert && tls.key ? { crt: read(tls.cert), key: read(tls.key) } : undefined;
  return { address, apiKey: key, tls: { serverRootCACertificate: tls.ca ? read(tls.ca) : undefined, clientCertPair } };
}
