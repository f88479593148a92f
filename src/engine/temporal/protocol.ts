import { z } from "zod";
import { configSchema } from "../../config/schema.ts";
import type { Origin } from "../../workspace/workspace.ts";

const objectId = z.string().regex(/^[\da-f]{40,64}$/);
const snapshot = z.object({ commit: objectId, tree: objectId });
const chain = z.object({
  start: snapshot,
  links: z.array(z.object({ run: z.string(), commit: objectId, status: z.string() })),
});

/** All that passes through Temporal, in either direction: where a bundle lies on the remote. */
export const bundleRefSchema = z.object({
  ref: z.string().regex(/^refs\/pawl\/[\w-]+\/steps\/[\da-f]+-(order|result)$/),
  commit: objectId,
});

export type BundleRef = z.output<typeof bundleRefSchema>;

/** A result's bundleRef, with how often the step was begun by a worker that was then lost. */
export const stepResultRefSchema = bundleRefSchema.extend({ lostAttempts: z.int().nonnegative() });

export type StepResultRef = z.output<typeof stepResultRefSchema>;

/** What a worker is asked to do. Of the coordinator's config it holds only the terms, and nothing of how agents log in. */
export const remoteRequestSchema = z.object({
  request: z.object({
    run: z.string().regex(/^[\w-]+$/),
    key: z.string(),
    task: z.string(),
    input: z.unknown(),
    timeoutMs: z.number(),
  }),
  origin: z.object({ base: snapshot, subfolder: z.string(), chain: chain.optional() }).nullable(),
  holdout: z.array(z.string()),
  terms: configSchema.pick({ prices: true, sandbox: true }),
});

export type RemoteRequest = Omit<z.output<typeof remoteRequestSchema>, "origin"> & {
  origin: Pick<Origin, "base" | "subfolder" | "chain"> | null;
};

/** The pattern of all that a run leaves on the remote. */
export function refsOf(run: string): string {
  return `refs/pawl/${run}/steps/*`;
}

export function requestRef(run: string, id: string): string {
  return refsOf(run).replace("*", `${id}-order`);
}

export function resultRef({ ref }: Pick<BundleRef, "ref">): string {
  return ref.replace(/-order$/, "-result");
}
