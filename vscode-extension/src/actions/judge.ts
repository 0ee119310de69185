// Judging what waits: two sides as a diff, the note below them, one key to settle it, and then the next.
import {
  CodeLens,
  commands,
  Disposable,
  EventEmitter,
  languages,
  Range,
  type Tab,
  TabInputTextDiff,
  type Uri,
  window,
} from "vscode";
import { codeOf } from "../server/failure";
import type { Sidecar } from "../server/sidecar";
import type { Action, MemoryRef, Result } from "../server/types";
import { coalesce } from "../ui/coalesce";
import { flash } from "../ui/messages";
import { liveTextUri, replaceText, SCHEME, showDiff } from "../ui/texts";
import type { Performer } from "./perform";

const KEY = process.platform === "darwin" ? "Cmd+Enter" : "Ctrl+Enter";

/** Code changes under an open view with no word from anybody, such as when an agent edits it. */
const LOOK_AGAIN_MS = 1000;

interface View extends Result<"panel compare"> {
  uri?: string;
  documents: [note: Uri, right: Uri, left: Uri];
}

export class Judge {
  private view?: View;
  private isSettling = false;
  private readonly changed = new EventEmitter<void>();

  constructor(
    private readonly sidecar: Sidecar,
    private readonly performer: Performer,
  ) {}

  register(): Disposable {
    const timer = setInterval(() => this.view && this.follow(), LOOK_AGAIN_MS);
    return Disposable.from(
      { dispose: () => clearInterval(timer) },
      languages.registerCodeLensProvider(
        { scheme: SCHEME },
        { onDidChangeCodeLenses: this.changed.event, provideCodeLenses: ({ uri }) => this.lenses(uri) },
      ),
      window.tabGroups.onDidChangeTabs(
        ({ closed }) => closed.some((tab) => isOf(this.view, tab)) && this.close(),
      ),
      this.sidecar.onDidChange(this.follow),
    );
  }

  /** It takes the place of the view before, so that a key pressed meanwhile cannot fall on the code behind. */
  async show({ id, uri }: MemoryRef): Promise<void> {
    const comparison = await this.sidecar.request("panel compare", { name: id, uri });
    const { title, fileName, before, after } = comparison;
    const note = liveTextUri(`${title}.md`, comparison.note);
    const [left, right] = [liveTextUri(fileName, before.text), liveTextUri(fileName, after.text)];
    const [previous, old] = [this.view, this.tabs(this.view)];
    const [above, below] = [true, false].map(
      (isDiff) => old.find(({ input }) => input instanceof TabInputTextDiff === isDiff)?.group.viewColumn,
    );
    this.view = undefined;
    const options = { selection: new Range(after.line - 1, 0, after.line - 1, 0), viewColumn: above };
    await showDiff(`${before.title} ↔ ${after.title}`, left, right, options);
    if (!below) {
      await commands.executeCommand("workbench.action.newGroupBelow");
    }
    await window.showTextDocument(note, { preview: false, viewColumn: below });
    await this.setView({ ...comparison, uri, documents: [note, right, left] });
    await window.tabGroups.close(this.tabs(previous).filter((tab) => !isOf(this.view, tab)));
  }

  /** By default with the main action. With null it only goes on to the next. */
  async settle(action: Action | null | undefined = this.view?.actions.find(isMain)): Promise<void> {
    const { view } = this;
    if (!view || action === undefined || this.isSettling) {
      return;
    }
    // Attaching needs the code that the diff covers, and a draft takes the view's place.
    if (action?.verb === "attach" || action?.verb === "reword") {
      await this.close();
    }
    this.isSettling = true;
    try {
      if (!action || (await this.performer.perform(action, view.uri))) {
        await (view.next ? this.show({ id: view.next, uri: view.uri }) : this.close());
      }
    } finally {
      this.isSettling = false;
    }
  }

  /** It redraws what has changed, and closes what was settled: by a rewrite, in the panel, or by another process. */
  private readonly follow = coalesce(0, async () => {
    const { view } = this;
    const row = view && (await this.sidecar.row(view.id, view.uri).catch(unlessRefused));
    const isOffered = row?.actions.some(({ verb }) => verb === "compare");
    if (!view || (isOffered && row?.digest === view.digest)) {
      return;
    }
    const { id: name, memoryId, uri, documents } = view;
    const newer =
      row && !isOffered
        ? undefined
        : await this.sidecar.request("panel compare", { name, memoryId, uri }).catch(unlessRefused);
    if (view !== this.view || this.isSettling) {
      return;
    }
    if (!newer) {
      return this.close();
    }
    for (const [index, text] of [newer.note, newer.after.text, newer.before.text].entries()) {
      replaceText(documents[index] as Uri, text);
    }
    await this.setView({ ...newer, uri, documents });
    if (newer.digest !== view.digest) {
      flash("The diff was redrawn, since what it shows has changed");
    }
  });

  private async close(): Promise<void> {
    const tabs = this.tabs(this.view);
    await this.setView(undefined);
    await window.tabGroups.close(tabs);
  }

  private async setView(view: View | undefined): Promise<void> {
    this.view = view;
    this.changed.fire();
    await commands.executeCommand("setContext", "postil.judging", Boolean(view));
  }

  private tabs(view: View | undefined): Tab[] {
    return window.tabGroups.all.flatMap(({ tabs }) => tabs).filter((tab) => isOf(view, tab));
  }

  private lenses(uri: Uri): CodeLens[] {
    const { view } = this;
    if (view?.documents[0]?.toString() !== uri.toString()) {
      return [];
    }
    const main = view.actions.find(isMain);
    const lens = (title: string, action: Action | null) =>
      new CodeLens(new Range(0, 0, 0, 0), { title, command: "postil.settle", arguments: [{ action }] });
    return [
      ...view.actions.map((each) =>
        lens(each === main ? `$(check) ${each.label} (${KEY})` : each.label, each),
      ),
      ...(view.next ? [lens("Skip to the next", null)] : []),
    ];
  }
}

function isOf(view: View | undefined, { input }: Tab): boolean {
  const { uri, modified = uri } = (input ?? {}) as { uri?: Uri; modified?: Uri };
  return view?.documents.some((each) => each.toString() === modified?.toString()) ?? false;
}

function isMain({ name }: Action): boolean {
  return name === "confirm" || name === "accept";
}

/** A server that is restarting has said nothing about what waits. */
function unlessRefused(error: unknown): undefined {
  if (!codeOf(error)) {
    throw error;
  }
}
