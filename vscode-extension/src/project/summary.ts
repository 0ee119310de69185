// The commands on what agents are given and where it is kept: Show, Prime, Show Path and Edit.
import { env, type QuickPickItem, Uri, window } from "vscode";
import type { Sidecar } from "../server/sidecar";
import type { Result } from "../server/types";
import { typeAndChoose } from "../ui/choose";
import { counted, memories } from "../ui/describe";
import { currentUri, hasProject } from "../ui/here";
import { flash } from "../ui/messages";
import { showText } from "../ui/texts";

export async function show(sidecar: Sidecar): Promise<void> {
  const loaded = await sidecar.request("show", { uri: currentUri() });
  const part = (scope: keyof Result<"show">) => {
    const { text, truncated } = loaded[scope];
    const note = truncated ? ", cut short: the rest is not loaded" : text.trim() ? "" : " is empty";
    return `<!-- The ${scope} MEMORY.md${note} -->\n${text.trim() && `${text.trim()}\n`}`;
  };
  await showText("Memory as loaded.md", `${part("global")}\n${part("project")}`);
}

export async function prime(sidecar: Sidecar): Promise<void> {
  const answer = await typeAndChoose(
    { title: "Prime an agent", placeholder: "The task at hand, to focus on (optional)" },
    [
      { label: "$(copy) Copy the block", description: "to paste into a chat", copies: true },
      { label: "$(go-to-file) Open the block", copies: false },
    ],
  );
  if (!answer) {
    return;
  }
  const focus = answer.text.trim() || undefined;
  const { text, omitted } = await sidecar.request("prime", { uri: currentUri(), focus });
  if (answer.item.copies) {
    await env.clipboard.writeText(text);
    flash(
      `Copied ${counted(text.length, "character")}${omitted ? `; ${memories(omitted)} did not fit` : ""}`,
    );
  } else {
    await showText("Primed memory.md", text);
  }
}

export async function showPath(sidecar: Sidecar): Promise<void> {
  const { home, global, project } = await sidecar.request("path", { uri: currentUri() });
  const rows: (QuickPickItem & { detail: string })[] = [
    ...(project
      ? [{ label: "$(repo) This project", description: project.id, detail: project.memoryFile }]
      : []),
    { label: "$(globe) Global", detail: global.memoryFile },
    { label: "$(database) The store", detail: home },
  ];
  const row = await window.showQuickPick(rows, { title: "Where memory is kept", placeHolder: "Copy a path" });
  if (row) {
    await env.clipboard.writeText(row.detail);
    flash("Copied the path");
  }
}

export async function edit(sidecar: Sidecar, scope: "project" | "global"): Promise<void> {
  const params = { uri: currentUri(), scope: hasProject() ? scope : "global" } as const;
  await window.showTextDocument(Uri.file((await sidecar.request("edit", params)).memoryFile));
}
