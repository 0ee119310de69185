// Choosing a memory by searching while typing, with the one under the cursor shown whole below.
import { commands, type QuickPickItem, Range, Uri, type ViewColumn, window } from "vscode";
import { messageOf } from "../server/failure";
import type { Sidecar } from "../server/sidecar";
import type { Result } from "../server/types";
import { answerOf, unfilteredPick } from "../ui/choose";
import { coalesce } from "../ui/coalesce";
import { facts, headline, iconOf, joined, memories, placeName, stateName } from "../ui/describe";
import { textUri } from "../ui/texts";
import { bufferUri } from "./buffers";

const SHOWN = 30;
const TYPING_PAUSE_MS = 40;
const PREVIEW_PAUSE_MS = 120;

/** A memory or, if it has a `file`, a passage of a topic file. */
export type Found = Omit<Result<"query">["results"][number], "score">;

interface Row extends QuickPickItem {
  found: Found;
}

export async function search(
  sidecar: Sidecar,
  title: string,
  uri: string | undefined,
  isWanted: (found: Found) => boolean = () => true,
): Promise<Found | undefined> {
  const pick = unfilteredPick<Row>(title, "Words, a name from the code, a path or an error message");
  const preview = await Preview.open(uri);
  const refresh = coalesce(TYPING_PAUSE_MS, async () => {
    const text = pick.value.trim();
    pick.busy = true;
    try {
      const { results, total } = text
        ? await sidecar.request("query", { text, uri, limit: SHOWN, prefix: true })
        : await sidecar.request("list", { uri, limit: SHOWN });
      pick.items = results.filter(isWanted).map((found) => ({ ...rowOf(found), alwaysShow: true }));
      pick.title = `${title}: ${total ? memories(total) : text ? "nothing found" : "no memories yet"}`;
    } catch (error) {
      pick.items = [];
      pick.title = messageOf(error);
    } finally {
      pick.busy = false;
    }
  });
  pick.onDidChangeValue(refresh);
  pick.onDidChangeActive(([row]) => preview.want(row?.found));
  refresh();
  const answer = await answerOf(pick);
  await preview.close();
  return answer?.item.found;
}

export function rowOf(found: Found): Row {
  const places = found.anchors.slice(0, 2).flatMap((anchor) => [placeName(anchor), stateName(anchor.state)]);
  return {
    found,
    label: headline(found),
    detail: found.file ? `${found.file}:${found.line}` : joined([...places, facts(found)]),
    iconPath: iconOf(found),
  };
}

/** The document to open for a result, and where in it. */
export function locationOf(found: Found, project: string | undefined): [Uri, Range | undefined] {
  const line = (found.line ?? 1) - 1;
  return found.file
    ? [Uri.file(found.file), new Range(line, 0, line, 0)]
    : [bufferUri(found, project), undefined];
}

/** An editor group of its own, at the bottom, where the picker does not cover it. */
class Preview {
  private wanted?: Found;
  private isOpen = true;
  private showing: Thenable<unknown> = Promise.resolve();

  static async open(project: string | undefined): Promise<Preview> {
    await commands.executeCommand("workbench.action.newGroupBelow");
    return new Preview((await window.showTextDocument(nothing())).viewColumn, project);
  }

  private constructor(
    private readonly viewColumn: ViewColumn | undefined,
    private readonly project: string | undefined,
  ) {}

  want(found: Found | undefined): void {
    this.wanted = found;
    this.show();
  }

  async close(): Promise<void> {
    this.isOpen = false;
    await this.showing.then(undefined, () => undefined);
    await window.tabGroups.close(
      window.tabGroups.all.filter(({ viewColumn }) => viewColumn === this.viewColumn),
    );
  }

  private readonly show = coalesce(PREVIEW_PAUSE_MS, async () => {
    if (this.isOpen) {
      const [uri, selection] = this.wanted ? locationOf(this.wanted, this.project) : [nothing()];
      const options = { selection, preview: true, preserveFocus: true, viewColumn: this.viewColumn };
      this.showing = window.showTextDocument(uri, options);
      await this.showing;
    }
  });
}

function nothing(): Uri {
  return textUri("Preview", "");
}
