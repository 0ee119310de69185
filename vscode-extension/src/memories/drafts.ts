// Texts of several lines, written in an untitled editor: auto-save leaves those alone, and a crash keeps them.
import {
  CodeLens,
  commands,
  type Disposable,
  languages,
  Position,
  Range,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import { asPath } from "../ui/texts";

/** package.json gives the key for saving to the drafts of this name. */
const NAME = "Memory draft";

/** One way to save a draft. `save` says whether the text was stored. */
export interface Exit {
  title: string;
  save: (text: string) => Promise<boolean>;
}

export class Drafts {
  private readonly exits = new Map<string, Exit[]>();

  /** `fallback` serves a draft that came back with the window, and has forgotten what it was for. */
  constructor(private readonly fallback: () => Exit[]) {}

  register(): Disposable {
    return languages.registerCodeLensProvider(
      { scheme: "untitled" },
      { provideCodeLenses: (document) => this.lenses(document) },
    );
  }

  async open(text: string, exits: Exit[], name = NAME): Promise<void> {
    const uri = unusedUri(name);
    this.exits.set(uri.toString(), exits);
    const editor = await window.showTextDocument(uri, { preview: false });
    await editor.edit((edit) => edit.insert(new Position(0, 0), text));
  }

  /** Saves the active draft by its first exit, unless another is named, and closes it. */
  async save(uri = window.activeTextEditor?.document.uri, exit = 0): Promise<void> {
    const document = workspace.textDocuments.find((each) => each.uri.toString() === uri?.toString());
    if (!document) {
      return;
    }
    const text = document.getText();
    const isStored = await this.exitsOf(document)[exit]?.save(text);
    // The user may have typed on while a question was open, and closing would lose that.
    if (isStored && document.getText() === text) {
      await window.showTextDocument(document);
      await commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
      this.exits.delete(document.uri.toString());
    }
  }

  private exitsOf({ uri }: TextDocument): Exit[] {
    return this.exits.get(uri.toString()) ?? (uri.path.startsWith(NAME) ? this.fallback() : []);
  }

  private lenses(document: TextDocument): CodeLens[] {
    return this.exitsOf(document).map(
      ({ title }, index) =>
        new CodeLens(new Range(0, 0, 0, 0), {
          title: index ? title : `$(check) ${title}`,
          command: "postil.saveDraft",
          arguments: [document.uri, index],
        }),
    );
  }
}

function unusedUri(name: string): Uri {
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs.map((tab) => tab.label));
  const stem = asPath(name).slice(1);
  let path = `${stem}.md`;
  for (let number = 2; tabs.includes(path); number += 1) {
    path = `${stem} ${number}.md`;
  }
  return Uri.from({ scheme: "untitled", path });
}
