// A quiet mark in the gutter, on each line of code that has memories.
import {
  Disposable,
  type ExtensionContext,
  Range,
  type TextDocument,
  type TextEditor,
  window,
  workspace,
} from "vscode";
import type { Sidecar } from "../server/sidecar";
import type { CodeLocation } from "../server/types";
import { coalesce } from "../ui/coalesce";
import { lookAt } from "./at";
import { fileOf } from "./files";

/** A mark moves with its line by itself, so there is no hurry while typing. */
const PAUSE_MS = 400;

export function registerGutter(context: ExtensionContext, sidecar: Sidecar): Disposable {
  const markOf = (name: string) =>
    window.createTextEditorDecorationType({
      gutterIconPath: context.asAbsolutePath(`media/gutter-${name}.svg`),
      gutterIconSize: "contain",
    });
  const [fresh, changed] = [markOf("fresh"), markOf("changed")];

  const draw = async (editor: TextEditor) => {
    const isOn = sidecar.isRunning && workspace.getConfiguration("postil").get("gutter", true);
    const anchors = isOn ? await anchorsIn(sidecar, editor.document) : [];
    const linesIn = (wanted: string) =>
      anchors.flatMap(({ state, line }) => (line && state === wanted ? [line] : []));
    const changedLines = linesIn("changed");
    editor.setDecorations(changed, ranges(changedLines));
    editor.setDecorations(fresh, ranges(linesIn("fresh").filter((line) => !changedLines.includes(line))));
  };
  const drawAll = coalesce(PAUSE_MS, async () => {
    await Promise.all(
      window.visibleTextEditors.filter(({ document }) => document.uri.scheme === "file").map(draw),
    );
  });
  return Disposable.from(
    fresh,
    changed,
    sidecar.onDidChange(drawAll),
    window.onDidChangeVisibleTextEditors(drawAll),
    workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === "file" && drawAll()),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("postil.gutter") && drawAll()),
  );
}

/** A memory of this file may have anchors in others too. */
async function anchorsIn(sidecar: Sidecar, { uri }: TextDocument): Promise<CodeLocation[]> {
  const found = await lookAt(sidecar, { uri: uri.toString() });
  const anchors = found?.results.flatMap((card) => card.anchors) ?? [];
  return anchors.filter(({ path }) => found && fileOf(found.root, path).toString() === uri.toString());
}

function ranges(lines: number[]): Range[] {
  return [...new Set(lines)].map((line) => new Range(line - 1, 0, line - 1, 0));
}
