// The line above an open memory: what it is, where its code is, and what can be done with it.
import { CodeLens, type Disposable, languages, Range, type TextDocument } from "vscode";
import type { Sidecar } from "../server/sidecar";
import type { Card } from "../server/types";
import { facts, joined, placeName, stateName } from "../ui/describe";
import { refOf, SCHEME } from "./buffers";

type Link = [title: string, command: string, anchor?: number];

export function registerHeader(sidecar: Sidecar): Disposable {
  return languages.registerCodeLensProvider(
    { scheme: SCHEME },
    {
      onDidChangeCodeLenses: sidecar.onDidChange,
      async provideCodeLenses(document: TextDocument) {
        const ref = refOf(document.uri);
        const card = await sidecar.request("get", { name: ref.id, uri: ref.uri });
        return links(card).map(
          ([title, command, anchor]) =>
            new CodeLens(new Range(0, 0, 0, 0), { title, command, arguments: [{ ...ref, anchor }] }),
        );
      },
    },
  );
}

function links(card: Card): Link[] {
  const history: Link = ["History", "postil.history"];
  if (card.retired) {
    return [[joined(["Retired", facts(card)]), ""], ["Restore", "postil.restore"], history];
  }
  const places = card.anchors.slice(0, 3).map((anchor, index): Link => {
    const title = joined([`$(bookmark) ${placeName(anchor)}`, stateName(anchor.state)]);
    return [title, anchor.state === "detached" ? "" : "postil.goToCode", index];
  });
  const ifChanged: Link[] = [
    ["Diff", "postil.diff"],
    ["Confirm", "postil.confirm"],
  ];
  return [
    ...places,
    ...(card.anchors.some(({ state }) => state === "changed") ? ifChanged : []),
    card.pinned ? ["Unpin", "postil.unpin"] : ["Pin", "postil.pin"],
    history,
    ["Retire", "postil.retire"],
    [facts(card), ""],
  ];
}
