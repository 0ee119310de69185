// Asking what is at a place in the code.
import { codeOf } from "../server/failure";
import type { Sidecar } from "../server/sidecar";
import type { Place, Result } from "../server/types";

/** Null for a file that is in no project, such as the editor's settings. That is no failure. */
export function lookAt(sidecar: Sidecar, at: Place): Promise<Result<"at"> | null> {
  return sidecar.request("at", { at }).catch((error) => {
    if (codeOf(error) !== "place_not_found") {
      throw error;
    }
    return null;
  });
}
