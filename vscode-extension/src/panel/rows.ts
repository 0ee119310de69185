// The rows of the side panel. A row is also the argument of the commands in its menus.
import { ThemeIcon, type TreeItem } from "vscode";
import type { Card, CheckedAnchor, MemoryRef, ReviewItem } from "../server/types";
import {
  age,
  facts,
  headline,
  iconOf,
  joined,
  oneLine,
  placeName,
  staleAnchor,
  stateIcon,
  stateName,
} from "../ui/describe";

const TOOLTIP_CHARS = 1000;
const REVIEW_KINDS: Record<string, [name: string, icon: string]> = {
  new: ["suggestion", "lightbulb"],
  update: ["proposed change", "git-pull-request"],
  supersede: ["proposed replacement", "git-pull-request"],
  retire: ["proposed retirement", "git-pull-request-closed"],
  ambiguity: ["edited on two machines", "git-merge"],
  look_alike: ["arrived, and is like another", "copy"],
  suspected_secret: ["arrived with a secret", "key"],
};

/** Tooltips are plain text, since Markdown would load the images that a memory names. */
export interface Row extends TreeItem {
  ref?: MemoryRef;
  review?: Reviewed;
}

export interface Reviewed {
  item: ReviewItem;
  uri?: string;
}

export function memoryRow(card: Card, uri: string | undefined): Row {
  const [anchor] = card.anchors;
  const isWorkflow = card.type === "workflow";
  const places = card.anchors.map((each) => joined([placeName(each), stateName(each.state)]));
  const ref = { id: card.id, uri };
  const flags = [
    "memory",
    card.pinned ? "pinned" : "unpinned",
    anchor && "anchored",
    isWorkflow && "workflow",
  ];
  return {
    ref,
    label: headline(card),
    description: anchor ? placeName(anchor) : age(card.updated),
    tooltip: [(card.content ?? card.excerpt).slice(0, TOOLTIP_CHARS), "", ...places, facts(card)].join("\n"),
    iconPath: iconOf(card),
    contextValue: joined([...flags, staleAnchor(card)?.state]),
    command: { title: "Open", command: isWorkflow ? "postil.openWorkflow" : "postil.open", arguments: [ref] },
  };
}

export function staleRow(anchor: CheckedAnchor, uri: string | undefined): Row {
  const ref = { id: anchor.id, uri };
  return {
    ref,
    label: `${placeName(anchor)}: ${stateName(anchor.state)}`,
    description: oneLine(anchor.excerpt),
    tooltip: `${anchor.excerpt}\n\n${joined([anchor.path, stateName(anchor.state)])}`,
    iconPath: stateIcon(anchor.state),
    contextValue: joined(["memory", "anchored", "stale", anchor.state]),
    command: { title: "Show", command: "postil.diff", arguments: [ref] },
  };
}

export function reviewRow(item: ReviewItem, uri: string | undefined): Row {
  const [kind, icon] = REVIEW_KINDS[item.kind] ?? [item.kind.replaceAll("_", " "), "question"];
  const text = item.proposed ?? item.current ?? item.name ?? item.reason;
  const review = { item, uri };
  return {
    review,
    label: oneLine(text),
    description: kind,
    tooltip: `${text.slice(0, TOOLTIP_CHARS)}\n\n${item.reason}\n${joined([kind, age(item.created)])}`,
    iconPath: new ThemeIcon(icon),
    contextValue: item.kind === "ambiguity" ? "ambiguity" : "proposal",
    command: { title: "Show", command: "postil.review.show", arguments: [{ review }] },
  };
}
