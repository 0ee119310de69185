// Settling what waits for a person: suggestions, proposals, and memories that two machines edited.
import { window } from "vscode";
import type { Drafts } from "../memories/drafts";
import type { Sidecar } from "../server/sidecar";
import { oneLine } from "../ui/describe";
import { flash } from "../ui/messages";
import { showDiff, showText, textUri } from "../ui/texts";
import type { Reviewed } from "./rows";

export async function showReviewed({ item }: Reviewed): Promise<void> {
  const name = item.name ?? "Suggestion";
  if (item.current === null) {
    return showText(`${name}.md`, `${item.proposed ?? ""}\n\n<!-- ${item.reason} -->\n`);
  }
  const sides = item.kind === "ambiguity" ? "ours ↔ theirs" : "now ↔ proposed";
  await showDiff(
    `${name}: ${sides}`,
    textUri(`${name}.md`, item.current),
    textUri(`${name}.md`, item.proposed ?? ""),
  );
}

export async function accept(sidecar: Sidecar, { item, uri }: Reviewed): Promise<void> {
  await sidecar.request("review accept", { id: item.id, uri });
  flash("Accepted");
}

export async function reject(sidecar: Sidecar, { item, uri }: Reviewed): Promise<void> {
  await sidecar.request("review reject", { id: item.id, uri });
  flash("Rejected");
}

export async function resolve(sidecar: Sidecar, drafts: Drafts, reviewed: Reviewed): Promise<void> {
  const address = { id: reviewed.item.id, uri: reviewed.uri };
  const { name, sides } = await sidecar.request("ambiguity show", address);
  const rows = [
    ...sides.map(({ label, rev, content, retired }) => ({
      label: `Keep ${label}`,
      description: retired ? "retired" : "",
      detail: oneLine(content),
      keep: rev,
    })),
    { label: "Keep both", keep: "both" },
    { label: "Write a new text…", keep: undefined },
  ];
  const placeHolder = "Two machines changed it. Whatever you choose, both versions stay in its history.";
  const row = await window.showQuickPick(rows, { title: `Resolve ${name}`, placeHolder });
  if (row?.keep) {
    await sidecar.request("ambiguity resolve", { ...address, keep: row.keep });
    flash("Resolved");
  } else if (row) {
    await reword(sidecar, drafts, reviewed);
  }
}

export async function reword(sidecar: Sidecar, drafts: Drafts, { item, uri }: Reviewed): Promise<void> {
  const save = async (content: string) => {
    await sidecar.request("review edit", { id: item.id, uri, content });
    flash("Settled in your words");
    return true;
  };
  await drafts.open(item.proposed ?? item.current ?? "", [{ title: "Settle it with this text", save }]);
}
