// Choosing the watcher's mode.
import { window } from "vscode";
import type { Sidecar } from "../server/sidecar";
import { flash } from "../ui/messages";

const MODES = [
  { mode: "off", label: "Off", detail: "Nothing is watched." },
  { mode: "suggest", label: "Suggest", detail: "Finished work becomes a suggestion under To review." },
  { mode: "auto", label: "Auto", detail: "Finished work is remembered without asking." },
] as const;

export async function chooseWatcherMode(sidecar: Sidecar): Promise<void> {
  const { mode } = await sidecar.request("watch mode", {});
  const rows = MODES.map((row) => ({ ...row, description: row.mode === mode ? "current" : "" }));
  const row = await window.showQuickPick(rows, {
    title: "The watcher's mode",
    placeHolder: "For every project",
  });
  if (row) {
    await sidecar.request("watch mode", { mode: row.mode });
    flash(`Watcher: ${row.mode}`);
  }
}
