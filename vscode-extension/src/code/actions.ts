// What can be done with a memory's code: going to it, seeing how it changed, confirming it, choosing other code.
import { basename } from "node:path";
import { Range, window } from "vscode";
import type { Sidecar } from "../server/sidecar";
import type { CodeLocation, MemoryRef } from "../server/types";
import { joined, placeName, stateName } from "../ui/describe";
import { placeAtCursor } from "../ui/here";
import { flash, running, tell } from "../ui/messages";
import { showDiff, textUri } from "../ui/texts";
import { fileOf } from "./files";

/** A link to one of several anchors gives its index. */
export async function goToCode(sidecar: Sidecar, ref: MemoryRef & { anchor?: number }): Promise<void> {
  const { anchors, root } = await sidecar.request("diff", { name: ref.id, uri: ref.uri });
  const found = anchors.filter(({ state }, index) => state !== "detached" && index === (ref.anchor ?? index));
  if (!found.length) {
    const offer = { "Attach It at the Cursor": running("postil.attach", ref) };
    return tell(anchors.length ? "Its code is not in this work tree." : "This memory is on no code.", offer);
  }
  const anchor = await oneOf(found);
  if (anchor) {
    const line = (anchor.line ?? 1) - 1;
    const file = fileOf(root, anchor.path);
    const shown = window.visibleTextEditors.find(({ document }) => document.uri.scheme === "file");
    await window.showTextDocument(file, {
      selection: new Range(line, 0, line, 0),
      viewColumn: shown?.viewColumn,
    });
  }
}

export async function diff(sidecar: Sidecar, { id, uri }: MemoryRef): Promise<void> {
  const { anchors } = await sidecar.request("diff", { name: id, uri });
  const stale = anchors.filter(({ state }) => stateName(state));
  if (!stale.length) {
    return tell(
      anchors.length ? "Its code has not changed since it was confirmed." : "This memory is on no code.",
    );
  }
  const anchor = await oneOf(stale);
  if (anchor) {
    const side = (text: string | null) => textUri(basename(anchor.path), text ?? "");
    const now = anchor.state === "detached" ? "not found" : "now";
    await showDiff(`${placeName(anchor)}: confirmed ↔ ${now}`, side(anchor.then), side(anchor.now));
  }
}

export async function confirm(sidecar: Sidecar, { id, uri }: MemoryRef): Promise<void> {
  await sidecar.request("confirm", { name: id, uri });
  flash("Confirmed: it holds for the code as it is now");
}

export async function attach(sidecar: Sidecar, { id }: MemoryRef): Promise<void> {
  const at = placeAtCursor();
  if (!at) {
    return tell("Put the cursor on the code that this memory is about, then attach it again.");
  }
  await sidecar.request("attach", { name: id, at });
  const { anchors } = await sidecar.request("get", { name: id, uri: at.uri });
  flash(`Attached to ${anchors.map(placeName).join(", ")}`);
}

async function oneOf<Anchor extends CodeLocation>(anchors: Anchor[]): Promise<Anchor | undefined> {
  const rows = anchors.map((anchor) => ({
    anchor,
    label: placeName(anchor),
    description: joined([anchor.path, stateName(anchor.state)]),
  }));
  return (rows.length > 1 ? await window.showQuickPick(rows, { placeHolder: "Which code?" }) : rows[0])
    ?.anchor;
}
