// What each section of the side panel holds, a page at a time.
import { lookAt } from "../code/at";
import type { Sidecar } from "../server/sidecar";
import type { Params } from "../server/types";
import { currentUri, hasProject } from "../ui/here";
import { memoryRow, type Row, reviewRow, staleRow } from "./rows";

/** The short sections come first, so that a long list does not push them out of sight. */
export const SECTIONS = ["This file", "To review", "Project", "Global", "Workflows"] as const;
export type SectionName = (typeof SECTIONS)[number];

export interface Page {
  rows: Row[];
  total: number;
}

export const EMPTY: Page = { rows: [], total: 0 };

export async function loadSection(sidecar: Sidecar, name: SectionName, limit: number): Promise<Page> {
  const uri = currentUri();
  const listed = async (filter: Params<"list">): Promise<Page> => {
    const { results, total } = await sidecar.request("list", { ...filter, uri, limit });
    return { rows: results.map((card) => memoryRow(card, uri)), total };
  };
  const firstOf = (rows: Row[]): Page => ({ rows: rows.slice(0, limit), total: rows.length });
  switch (name) {
    case "This file":
      return firstOf(uri ? await inFile(sidecar, uri) : []);
    case "Project":
      return hasProject() ? listed({ scope: "project" }) : EMPTY;
    case "Global":
      return listed({ scope: "global" });
    case "Workflows":
      return listed({ type: "workflow" });
    case "To review":
      return firstOf(await toReview(sidecar, uri));
  }
}

/** A row's `uri` picks the project and the work tree for its commands, and does not show. */
function looksOf(page: Page): string {
  return JSON.stringify(page, (key, value) => (key === "uri" ? undefined : value));
}

/** Rows that look the same are not drawn again, so the ones that VS Code holds take the new `uri`. */
export function reusingRows(shown: Page, loaded: Page): Page {
  if (looksOf(shown) !== looksOf(loaded)) {
    return loaded;
  }
  for (const [index, row] of shown.rows.entries()) {
    Object.assign(row.ref ?? {}, loaded.rows[index]?.ref);
    Object.assign(row.review ?? {}, loaded.rows[index]?.review);
  }
  return shown;
}

async function inFile(sidecar: Sidecar, uri: string): Promise<Row[]> {
  const found = await lookAt(sidecar, { uri });
  return found?.results.map((card) => memoryRow(card, uri)) ?? [];
}

async function toReview(sidecar: Sidecar, uri: string | undefined): Promise<Row[]> {
  const [{ items }, checked] = await Promise.all([
    sidecar.request("review list", { uri }),
    hasProject() ? sidecar.request("check", { uri, stale: true }) : undefined,
  ]);
  const stale = checked?.anchors ?? [];
  return [...stale.map((anchor) => staleRow(anchor, uri)), ...items.map((item) => reviewRow(item, uri))];
}
