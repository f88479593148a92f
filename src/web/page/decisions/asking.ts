import type { ActionOutcome, MatterView, OfferView } from "../../views.ts";
import { lastMessage } from "../parts/toast.tsx";
import { recall, remember } from "../session.ts";
import { SharedValue } from "../shared-value.ts";
import { act } from "../source.ts";

/** An offer as it was when the person chose it. The page goes on changing behind it, and this does not. */
export interface Asking {
  matter: MatterView;
  offer: OfferView;
  isBusy?: boolean;
  outcome?: ActionOutcome;
}

export const asking = new SharedValue<Asking | undefined>(undefined);

export async function confirm(note: string | undefined): Promise<void> {
  if (!asking.value || asking.value.isBusy || asking.value.outcome?.isDone) return;
  const { matter, offer } = asking.value;
  asking.set({ matter, offer, isBusy: true });
  const outcome = await act({ offer: offer.id, run: matter.run, note });
  if (outcome.isDone && offer.takesNote) saveDraft(matter, "");
  // A refusal, or a list with warnings in it, stays until it has been read.
  if (!outcome.isDone || outcome.message.includes("\n")) return asking.set({ matter, offer, outcome });
  lastMessage.set(outcome.message);
  if (asking.value?.offer === offer) asking.set(undefined);
}

/** A note that has not been sent outlives its dialog, and a reload. */
export function draftOf({ run }: MatterView): string {
  return recall<string>(`note ${run}`) ?? "";
}

export function saveDraft({ run }: MatterView, note: string): void {
  remember(`note ${run}`, note);
}
