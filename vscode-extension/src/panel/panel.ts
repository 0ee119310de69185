// The Memory side panel. The server makes its sections and rows; while it is not seen, they are only counted.
import {
  commands,
  Disposable,
  EventEmitter,
  ThemeIcon,
  type TreeDataProvider,
  type TreeItem,
  TreeItemCollapsibleState,
  window,
  workspace,
} from "vscode";
import { log } from "../log";
import { messageOf } from "../server/failure";
import type { Sidecar } from "../server/sidecar";
import type { MemoryRef, Result, Row } from "../server/types";
import { coalesce } from "../ui/coalesce";
import { iconOf, joined } from "../ui/describe";
import { currentUri } from "../ui/here";

const PAGE_ROWS = 50;
const REFRESH_PAUSE_MS = 100;

export type Counts = Pick<Result<"panel">, "inFile" | "badge">;
type Section = Result<"panel">["sections"][number];

/** A row is also the argument of the commands in its menus. */
export interface Item extends TreeItem {
  ref?: () => MemoryRef;
  children?: Item[];
  /** What a section was drawn from. */
  drawn?: string;
}

export class Panel implements TreeDataProvider<Item> {
  private readonly changed = new EventEmitter<Item[] | undefined>();
  private readonly counted = new EventEmitter<Counts>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly onDidCount = this.counted.event;
  private readonly view = window.createTreeView("postil.memories", { treeDataProvider: this });
  private readonly limits: Record<string, number> = {};
  /** VS Code knows a row by its identity, so each section keeps one. With none, it shows the welcome view. */
  private sections: Item[] = [];
  /** Picks the project and the work tree that the rows are of. */
  private uri?: string;

  constructor(private readonly sidecar: Sidecar) {}

  register(): Disposable {
    return Disposable.from(
      this.view,
      this.view.onDidChangeVisibility(this.refresh),
      this.sidecar.onDidChange(this.refresh),
      workspace.onDidChangeWorkspaceFolders(this.refresh),
      workspace.onDidSaveTextDocument(this.refresh),
      window.onDidChangeWindowState(({ focused }) => focused && this.refresh()),
      window.onDidChangeActiveTextEditor(() => currentUri() !== this.uri && this.refresh()),
    );
  }

  showMore(id: string): void {
    this.limits[id] = (this.limits[id] ?? PAGE_ROWS) + 4 * PAGE_ROWS;
    this.refresh();
  }

  async reveal(id: string): Promise<void> {
    await commands.executeCommand("postil.memories.focus");
    const section = this.sections.find((each) => each.id === id);
    await (section && this.view.reveal(section, { expand: true, focus: true }));
  }

  getTreeItem = (item: Item) => item;
  getParent = () => undefined;
  getChildren = (parent?: Item) => (parent ? parent.children : this.sections);

  readonly refresh = coalesce(REFRESH_PAUSE_MS, async () => {
    const uri = currentUri();
    const pages = this.view.visible ? { limit: PAGE_ROWS, limits: this.limits } : { limit: 0 };
    let [panel, failure]: [Result<"panel">?, string?] = [];
    try {
      const params = { uri, at: uri ? { uri } : undefined, ...pages };
      panel = this.sidecar.isRunning ? await this.sidecar.request("panel", params) : undefined;
    } catch (error) {
      failure = messageOf(error);
      log.warn(failure);
    }
    const { badge = 0, inFile = 0, sections = [] } = panel ?? {};
    this.uri = uri;
    this.view.message = failure;
    this.view.badge = badge ? { value: badge, tooltip: `${badge} to review` } : undefined;
    this.counted.fire({ badge, inFile });
    this.draw(sections.some(({ total }) => total) ? sections : [], pages.limit > 0);
    await commands.executeCommand("setContext", "postil.loaded", Boolean(panel || failure));
  });

  /** Drawing again can take a row from under a click, so only the sections that differ are drawn. */
  private draw(sections: Section[], hasRows: boolean): void {
    const before = this.sections;
    const differing: Item[] = [];
    this.sections = sections.map((section) => {
      const { id, title, detail, total } = section;
      const item = before.find((each) => each.id === id) ?? {
        id,
        label: title,
        collapsibleState: TreeItemCollapsibleState.Expanded,
      };
      const drawn = JSON.stringify(section);
      if (hasRows && item.drawn !== drawn) {
        const description = joined([detail, total ? total.toLocaleString("en") : "none"]);
        differing.push(Object.assign(item, { drawn, description, children: this.itemsOf(section) }));
      }
      return item;
    });
    if (before.length !== sections.length || before.some((item) => !this.sections.includes(item))) {
      this.changed.fire(undefined);
    } else if (differing.length) {
      this.changed.fire(differing);
    }
  }

  private itemsOf({ id, rows, total }: Section): Item[] {
    const more = {
      label: "Show more",
      description: `${(total - rows.length).toLocaleString("en")} left`,
      iconPath: new ThemeIcon("ellipsis"),
      command: { title: "Show More", command: "postil.showMore", arguments: [id] },
    };
    return [...rows.map((row) => this.itemOf(row)), ...(total > rows.length ? [more] : [])];
  }

  /** Tooltips are plain text, since Markdown would load the images that a memory names. */
  private itemOf(row: Row): Item {
    const ref = () => ({ id: row.id, uri: this.uri, drawn: row.actions });
    // A button's title is fixed, so Accept and Reject are shown only where they are the server's own words.
    const offers = row.actions.map(({ name, label }) =>
      name !== "accept" ? name : label === "Accept" ? "proposal" : "choice",
    );
    return {
      ref,
      label: row.label,
      description: row.detail,
      tooltip: `${row.preview}\n\n${joined([row.detail, row.facts])}`,
      iconPath: iconOf(row),
      contextValue: ` ${[...offers, row.icon].join(" ")} ${row.warns ? "warns " : ""}`,
      command: { title: "Show", command: "postil.act", arguments: [{ ref, action: row.actions[0]?.name }] },
    };
  }
}
