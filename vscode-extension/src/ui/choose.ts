// Quick picks whose text field holds something of its own, and does not filter the list.
import { type QuickPick, type QuickPickItem, window } from "vscode";

export interface Typed<Item> {
  text: string;
  item: Item;
}

interface Prompt {
  title: string;
  placeholder: string;
  text?: string;
  /** Called on every keystroke, so that the text can outlive an Escape. */
  onType?: (text: string) => void;
}

/** A line of text, and what to do with it. Undefined if it was dismissed. */
export function typeAndChoose<Item extends QuickPickItem>(prompt: Prompt, items: Item[]) {
  const pick = unfilteredPick<Item>(prompt.title, prompt.placeholder);
  pick.items = items.map((item) => ({ ...item, alwaysShow: true }));
  pick.value = prompt.text ?? "";
  pick.ignoreFocusOut = true;
  pick.onDidChangeValue((text) => prompt.onType?.(text));
  return answerOf(pick);
}

/** Its items must set `alwaysShow`. They stay in the order given. */
export function unfilteredPick<Item extends QuickPickItem>(title: string, placeholder: string) {
  // VS Code honours sortByLabel, but has not yet put it in its published types.
  return Object.assign(window.createQuickPick<Item>(), { title, placeholder, sortByLabel: false });
}

export function answerOf<Item extends QuickPickItem>(
  pick: QuickPick<Item>,
): Promise<Typed<Item> | undefined> {
  return new Promise((resolve) => {
    pick.onDidAccept(() => {
      const [item] = pick.selectedItems;
      if (item) {
        resolve({ text: pick.value, item });
        pick.hide();
      }
    });
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    pick.show();
  });
}
