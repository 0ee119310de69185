// The Memory side panel. It asks only for a page of each section, and for the lists only while it is seen.
import { basename } from "node:path";
import {
  commands,
  Disposable,
  EventEmitter,
  ThemeIcon,
  type TreeDataProvider,
  TreeItemCollapsibleState,
  window,
  workspace,
} from "vscode";
import { log } from "../log";
import { messageOf } from "../server/failure";
import type { Sidecar } from "../server/sidecar";
import { coalesce } from "../ui/coalesce";
import { joined } from "../ui/describe";
import { codeEditor, currentUri } from "../ui/here";
import type { Row } from "./rows";
import { EMPTY, loadSection, type Page, reusingRows, SECTIONS, type SectionName } from "./sections";

const PAGE_ROWS = 50;
const REFRESH_PAUSE_MS = 100;
/** The status item counts these, so they are kept up to date with the panel closed. */
const COUNTED: SectionName[] = ["This file", "To review"];

export interface Counts {
  inFile: number;
  toReview: number;
}

export class Panel implements TreeDataProvider<Row> {
  private readonly changed = new EventEmitter<Row[] | undefined>();
  private readonly counted = new EventEmitter<Counts>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly onDidCount = this.counted.event;
  private readonly view = window.createTreeView("postil.memories", { treeDataProvider: this });
  private readonly pages = new Map<SectionName, Page>();
  private readonly limits = new Map<SectionName, number>();
  private readonly outdated = new Set<SectionName>(SECTIONS);
  /** VS Code knows a row by its identity, so each section keeps one. */
  private readonly sectionRows = new Map<SectionName, Row>();
  private readonly drawn = new Map<SectionName, { page: Page; description: Row["description"] }>();
  private drawnEmpty = true;
  private projectId?: string;

  constructor(private readonly sidecar: Sidecar) {}

  register(): Disposable {
    return Disposable.from(
      this.view,
      this.view.onDidChangeVisibility(this.update),
      this.sidecar.onDidChange(() => this.refresh()),
      workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
      workspace.onDidSaveTextDocument(() => this.refresh()),
      window.onDidChangeWindowState(({ focused }) => focused && this.refresh(COUNTED)),
      window.onDidChangeActiveTextEditor(() => this.refresh(["This file"])),
    );
  }

  refresh(names: readonly SectionName[] = SECTIONS): void {
    for (const name of names) {
      this.outdated.add(name);
    }
    this.update();
  }

  showMore(name: SectionName): void {
    this.limits.set(name, this.page(name).rows.length + 4 * PAGE_ROWS);
    this.refresh([name]);
  }

  async reveal(name: SectionName): Promise<void> {
    await commands.executeCommand("postil.memories.focus");
    if (this.getChildren().length) {
      await this.view.reveal(this.sectionRow(name), { expand: true, focus: true });
    }
  }

  getTreeItem = (row: Row) => row;
  getParent = () => undefined;

  /** With no rows at all, VS Code shows the welcome view. */
  getChildren(parent?: Row): Row[] {
    if (!parent) {
      return SECTIONS.some((name) => this.page(name).total)
        ? SECTIONS.map((name) => this.sectionRow(name))
        : [];
    }
    const name = parent.label as SectionName;
    const { rows, total } = this.page(name);
    return total > rows.length ? [...rows, moreRow(name, total - rows.length)] : rows;
  }

  private sectionRow(name: SectionName): Row {
    const { total } = this.page(name);
    const file = name === "This file" && codeEditor()?.document.fileName;
    const row = this.sectionRows.get(name) ?? {
      id: name,
      label: name,
      collapsibleState: TreeItemCollapsibleState.Expanded,
    };
    row.description = joined([file && basename(file), total ? total.toLocaleString("en") : "none"]);
    this.sectionRows.set(name, row);
    return row;
  }

  private page(name: SectionName): Page {
    return this.pages.get(name) ?? EMPTY;
  }

  private readonly update = coalesce(REFRESH_PAUSE_MS, async () => {
    let failure: string | undefined;
    const failed = (error: unknown) => {
      failure = messageOf(error);
      log.warn(failure);
      return EMPTY;
    };
    if (this.sidecar.isRunning) {
      await this.followProject().catch(failed);
      const due = [...this.outdated].filter((name) => this.view.visible || COUNTED.includes(name));
      await Promise.all(
        due.map(async (name) => {
          this.outdated.delete(name);
          const limit = this.limits.get(name) ?? PAGE_ROWS;
          const loaded = await loadSection(this.sidecar, name, limit).catch(failed);
          this.pages.set(name, reusingRows(this.page(name), loaded));
        }),
      );
    } else {
      this.pages.clear();
    }
    const counts = { inFile: this.page("This file").total, toReview: this.page("To review").total };
    this.view.message = failure;
    this.view.badge = counts.toReview
      ? { value: counts.toReview, tooltip: `${counts.toReview} to review` }
      : undefined;
    this.counted.fire(counts);
    this.redraw();
    await commands.executeCommand("setContext", "postil.loaded", this.pages.size === SECTIONS.length);
  });

  /** Drawing again can take a row from under a click, so only the sections that differ are drawn. */
  private redraw(): void {
    const differing: Row[] = [];
    for (const name of SECTIONS) {
      const section = this.sectionRow(name);
      const page = this.page(name);
      const drawn = this.drawn.get(name);
      if (drawn?.page !== page || drawn.description !== section.description) {
        this.drawn.set(name, { page, description: section.description });
        differing.push(section);
      }
    }
    const empty = !this.getChildren().length;
    if (empty !== this.drawnEmpty) {
      this.drawnEmpty = empty;
      this.changed.fire(undefined);
    } else if (differing.length) {
      this.changed.fire(differing);
    }
  }

  /** The active file may be in another workspace folder, or in a repository inside this one. */
  private async followProject(): Promise<void> {
    const { project } = await this.sidecar.request("path", { uri: currentUri() });
    if (project?.id !== this.projectId) {
      this.projectId = project?.id;
      this.limits.clear();
      this.refresh();
    }
  }
}

function moreRow(name: SectionName, count: number): Row {
  return {
    label: "Show more",
    description: `${count.toLocaleString("en")} left`,
    iconPath: new ThemeIcon("ellipsis"),
    command: { title: "Show More", command: "postil.showMore", arguments: [name] },
  };
}
