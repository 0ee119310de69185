// Turning a burst of events into few runs of some work.
import { setTimeout as sleep } from "node:timers/promises";
import { log } from "../log";
import { messageOf } from "../server/failure";

/** Runs never overlap, and one always starts after the last call. A failure goes to the log. */
export function coalesce(delayMs: number, work: () => Promise<void>): () => void {
  let isWanted = false;
  let isBusy = false;
  return async () => {
    isWanted = true;
    if (isBusy) {
      return;
    }
    isBusy = true;
    while (isWanted) {
      await sleep(delayMs);
      isWanted = false;
      await work().catch((error) => log.warn(messageOf(error)));
    }
    isBusy = false;
  };
}
