// How a memory is put into words and icons, wherever it is listed.
import { ThemeColor, ThemeIcon } from "vscode";
import type { Card, CodeLocation } from "../server/types";

const UNIT_SECONDS = {
  year: 31_536_000,
  month: 2_592_000,
  week: 604_800,
  day: 86_400,
  hour: 3600,
  minute: 60,
};
const RELATIVE = new Intl.RelativeTimeFormat("en");

/** Markdown as one line for a list, where its marks would only be noise. */
export function oneLine(markdown: string): string {
  const unmarked = markdown.replace(/^#+ |`|\*\*/g, "");
  return unmarked.replace(/\s+/g, " ").trim().slice(0, 200);
}

/** A workflow's text is a runbook, which says little in one line. */
export function headline(card: Card): string {
  return card.type === "workflow" ? card.name : oneLine(card.excerpt);
}

export function facts(card: Card): string {
  const parts = [card.type, card.scope === "global" && "global", card.source, age(card.updated)];
  return joined(parts).replaceAll("_", " ");
}

export function joined(parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function placeName({ symbol, path, line }: Pick<CodeLocation, "symbol" | "path" | "line">): string {
  return symbol ?? (line ? `${path}:${line}` : path);
}

export function stateName(state: CodeLocation["state"]): string | undefined {
  return state === "changed" ? "code changed" : state === "detached" ? "code not found" : undefined;
}

export function stateIcon(state: CodeLocation["state"]): ThemeIcon {
  const icon = state === "detached" ? "debug-disconnect" : "warning";
  return new ThemeIcon(icon, new ThemeColor("list.warningForeground"));
}

/** The first of a memory's anchors that needs a look. */
export function staleAnchor(card: Card): CodeLocation | undefined {
  return card.anchors.find((anchor) => stateName(anchor.state));
}

export function iconOf(card: Card): ThemeIcon {
  const stale = staleAnchor(card);
  if (stale) {
    return stateIcon(stale.state);
  }
  if (card.type === "workflow") {
    return new ThemeIcon("checklist");
  }
  return new ThemeIcon(card.pinned ? "pinned" : card.anchors.length ? "bookmark" : "note");
}

export function age(stamp: string): string {
  const elapsedSeconds = (Date.now() - Date.parse(stamp)) / 1000;
  const [unit, seconds] = Object.entries(UNIT_SECONDS).find(([, each]) => each <= elapsedSeconds) ?? [];
  return seconds
    ? RELATIVE.format(-Math.floor(elapsedSeconds / seconds), unit as Intl.RelativeTimeFormatUnit)
    : "just now";
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

export function memories(count: number): string {
  return counted(count, "memory", "memories");
}
