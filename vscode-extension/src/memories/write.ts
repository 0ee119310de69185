// Writing a text, and putting to the user what stands in its way: a secret, or a memory that says the same.
import { type QuickPickItem, QuickPickItemKind, window } from "vscode";
import { codeOf, messageOf } from "../server/failure";
import type { Sidecar } from "../server/sidecar";
import type { Place, WriteResult } from "../server/types";
import { oneLine } from "../ui/describe";

/** Where a new memory goes. */
export interface Target {
  scope: "project" | "global";
  uri?: string;
  at?: Place;
}

interface Leave {
  redactSecrets?: boolean;
  keepSimilar?: boolean;
}

interface Choice extends QuickPickItem {
  write?: () => Promise<WriteResult | undefined>;
}

const BACK: Choice = { label: "$(arrow-left) Back to my text" };

/** Undefined if the user went back, and nothing was written. */
export async function addText(
  sidecar: Sidecar,
  text: string,
  target: Target,
): Promise<WriteResult | undefined> {
  const attempt = async (leave: Leave): Promise<WriteResult | undefined> => {
    const result = await sidecar.request("add", { text, ...target, ...leave });
    if (!isUndecided(result)) {
      return result;
    }
    const change = { content: text, uri: target.uri, ...leave, keepSimilar: true };
    return decide("A memory says nearly the same", "What should become of your text?", [
      ...result.candidates.flatMap(({ id, rev, excerpt }, index): Choice[] => [
        { label: index ? "Also similar" : "", kind: QuickPickItemKind.Separator },
        {
          label: "$(edit) Update it",
          description: "it takes your text, and stays where it is",
          detail: oneLine(excerpt),
          write: () => sidecar.request("update", { name: id, expectedRev: rev, ...change }),
        },
        {
          label: "$(replace) Supersede it",
          description: "it is retired, and yours takes its place",
          detail: oneLine(excerpt),
          write: () => sidecar.request("supersede", { name: id, expectedRev: rev, at: target.at, ...change }),
        },
      ]),
      { label: "", kind: QuickPickItemKind.Separator },
      { label: "$(add) Keep both", write: () => attempt({ ...leave, keepSimilar: true }) },
    ]);
  };
  return pastSecrets(attempt);
}

/** Tries a write, and if its text holds a secret offers to try again with that redacted. */
export async function pastSecrets(
  write: (leave: Leave) => Promise<WriteResult | undefined>,
): Promise<WriteResult | undefined> {
  try {
    return await write({});
  } catch (error) {
    if (codeOf(error) !== "secret_detected") {
      throw error;
    }
    return decide("This looks like a secret", messageOf(error), [
      {
        label: "$(eye-closed) Redact it",
        description: "store [REDACTED] in its place",
        write: () => write({ redactSecrets: true }),
      },
    ]);
  }
}

function isUndecided({ status }: WriteResult): boolean {
  return status === "similar_found" || status === "duplicate_found";
}

async function decide(title: string, placeHolder: string, choices: Choice[]) {
  const choice = await window.showQuickPick([...choices, BACK], { title, placeHolder, ignoreFocusOut: true });
  return choice?.write?.();
}
