// What can be done with a memory's text: finding, opening, pinning, retiring, and going through its history.
import { type QuickPickItem, ThemeIcon, window } from "vscode";
import type { Sidecar } from "../server/sidecar";
import type { MemoryRef } from "../server/types";
import { answerOf } from "../ui/choose";
import { age, joined, oneLine } from "../ui/describe";
import { currentUri } from "../ui/here";
import { complain, flash, running, tell } from "../ui/messages";
import { showDiff, textUri } from "../ui/texts";
import { bufferUri, showBuffer } from "./buffers";
import { locationOf, rowOf, search } from "./search";

export async function query(sidecar: Sidecar): Promise<void> {
  const uri = currentUri();
  const found = await search(sidecar, "Query", uri);
  if (found) {
    const [document, selection] = locationOf(found, uri);
    await (selection ? window.showTextDocument(document, { selection }) : showBuffer(document));
  }
}

export async function open(sidecar: Sidecar, { id, uri }: MemoryRef): Promise<void> {
  await showBuffer(bufferUri(await sidecar.request("get", { name: id, uri }), uri));
}

/** From a code lens, which stands for all the memories on a definition. */
export async function openAny(sidecar: Sidecar, { ids, uri }: { ids: string[]; uri: string }): Promise<void> {
  const rows = (await Promise.all(ids.map((name) => sidecar.request("get", { name, uri })))).map(rowOf);
  const row = rows.length > 1 ? await window.showQuickPick(rows, { title: "Open a memory" }) : rows[0];
  if (row) {
    await showBuffer(bufferUri(row.found, uri));
  }
}

export async function pin(sidecar: Sidecar, { id, uri }: MemoryRef): Promise<void> {
  await sidecar.request("pin", { name: id, uri });
  flash("Pinned in MEMORY.md");
}

export async function unpin(sidecar: Sidecar, { id, uri }: MemoryRef): Promise<void> {
  await sidecar.request("unpin", { name: id, uri });
  flash("Taken out of MEMORY.md");
}

export async function retire(sidecar: Sidecar, { id, uri }: MemoryRef): Promise<void> {
  const { name } = await sidecar.request("retire", { name: id, uri });
  tell(`Retired “${name}”.`, { Undo: running("postil.restore", { id, uri }) });
}

export async function restore(sidecar: Sidecar, { id, uri }: MemoryRef, rev?: string): Promise<void> {
  const { name } = await sidecar.request("restore", { name: id, uri, rev });
  flash(`Restored “${name}”`);
}

export async function pickRetired(sidecar: Sidecar): Promise<MemoryRef | undefined> {
  const uri = currentUri();
  const { results } = await sidecar.request("list", { uri, retired: true, limit: 500 });
  const placeHolder = results.length ? "Which one?" : "No memory here is retired";
  const row = await window.showQuickPick(results.map(rowOf), { title: "Restore a memory", placeHolder });
  return row && { id: row.found.id, uri };
}

export async function history(sidecar: Sidecar, ref: MemoryRef): Promise<void> {
  const { name, revisions } = await sidecar.request("history", { name: ref.id, uri: ref.uri });
  const pick = window.createQuickPick<QuickPickItem & { revision: (typeof revisions)[number] }>();
  pick.title = `History of ${name}`;
  pick.placeholder = "Choose a revision to see what it changed";
  pick.items = revisions.map((revision, index) => ({
    revision,
    label: age(revision.time),
    description: joined([
      revision.changes.join(", "),
      `by ${revision.actor === "agent" ? "an agent" : "a person"}`,
    ]),
    detail: oneLine(revision.content),
    buttons: index ? [{ iconPath: new ThemeIcon("discard"), tooltip: "Go Back to This Revision" }] : [],
  }));
  pick.onDidTriggerItemButton(({ item }) => {
    pick.hide();
    restore(sidecar, ref, item.revision.rev).catch(complain);
  });
  const revision = (await answerOf(pick))?.item.revision;
  if (revision) {
    const parent = revisions.find(({ rev }) => rev === revision.parents[0]);
    const side = (text = "") => textUri(`${name}.md`, text);
    await showDiff(`${name}: ${age(revision.time)}`, side(parent?.content), side(revision.content));
  }
}
