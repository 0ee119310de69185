// Memory: Add. One box takes the text and the choice of where it belongs.
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type QuickPickItem, Uri } from "vscode";
import { lookAt } from "../code/at";
import type { Sidecar } from "../server/sidecar";
import type { Place } from "../server/types";
import { typeAndChoose } from "../ui/choose";
import { joined, placeName } from "../ui/describe";
import { currentUri, hasProject, isSelection, placeAtCursor } from "../ui/here";
import { complain, flash, tell } from "../ui/messages";
import { Drafts, type Exit } from "./drafts";
import { addText, type Target } from "./write";

interface Destination extends QuickPickItem {
  /** Completes "Save …". */
  where: string;
  target: Target;
}

/** Until the box is there, what the user types goes into their code. So it waits little for a name. */
const NAMING_WAIT_MS = 300;
const EVERYWHERE: Destination = {
  label: "$(globe) Everywhere",
  description: "in every project",
  where: "for every project",
  target: { scope: "global" },
};
const SEVERAL_LINES: QuickPickItem = { label: "$(edit) Write several lines…" };

export class Adding {
  /** What was typed and not saved. It is there again the next time. */
  private unsaved = "";
  readonly drafts = new Drafts(() => this.exits(unanchored()));

  constructor(private readonly sidecar: Sidecar) {}

  /** A cursor may be anywhere, so its code comes first only if it was selected or pointed at. */
  async add(pointedAt?: Place): Promise<void> {
    const at = pointedAt ?? placeAtCursor();
    const others = unanchored();
    const looking = at && lookAt(this.sidecar, at).catch(() => undefined);
    const found = await Promise.race([looking, sleep(NAMING_WAIT_MS, undefined)]);
    if (!at || found === null) {
      return this.ask(others);
    }
    return this.ask(others.toSpliced(pointedAt || isSelection(at) ? 0 : 1, 0, onCode(at, found?.symbol)));
  }

  addGlobal(): Promise<void> {
    return this.ask([EVERYWHERE]);
  }

  private async ask(destinations: Destination[]): Promise<void> {
    const prompt = {
      title: "Add a memory",
      placeholder: "What is worth remembering? Put the names of code in `backticks`.",
      text: this.unsaved,
      onType: (text: string) => {
        this.unsaved = text;
      },
    };
    const answer = await typeAndChoose<Destination | QuickPickItem>(prompt, [...destinations, SEVERAL_LINES]);
    if (!answer) {
      return;
    }
    const { text, item } = answer;
    if (!("target" in item)) {
      await this.draft(text, destinations);
    } else if (!text.trim()) {
      await this.draft(text, [item]);
    } else if (await this.save(text, item.target).catch(complain)) {
      this.unsaved = "";
    } else {
      await this.ask([item, ...destinations.filter(({ target }) => target !== item.target)]);
    }
  }

  private async draft(text: string, destinations: Destination[]): Promise<void> {
    await this.drafts.open(text, this.exits(destinations));
    this.unsaved = "";
  }

  private exits(destinations: Destination[]): Exit[] {
    return destinations.map(({ where, target }) => ({
      title: `Save ${where}`,
      save: (text) => this.save(text, target),
    }));
  }

  private async save(text: string, target: Target): Promise<boolean> {
    const result = await addText(this.sidecar, text, target);
    if (!result?.id) {
      return false;
    }
    const { anchors, scope } = await this.sidecar.request("get", { name: result.id, uri: target.uri });
    const whole = scope === "global" ? "for every project" : "for this project";
    flash(`Remembered ${anchors.length ? `on ${anchors.map(placeName).join(", ")}` : whole}`);
    for (const warning of result.warnings.filter((each) => each.durableWriteCommitted)) {
      tell(warning.message);
    }
    return true;
  }
}

function unanchored(): Destination[] {
  return hasProject() ? [thisProject(), EVERYWHERE] : [EVERYWHERE];
}

function thisProject(): Destination {
  return {
    label: "$(repo) This project",
    description: "pinned in its MEMORY.md",
    where: "for this project",
    target: { scope: "project", uri: currentUri() },
  };
}

function onCode(at: Place, symbol: string | null | undefined): Destination {
  const [first, last] = [at.range?.start, at.range?.end].map((position) => (position?.line ?? 0) + 1);
  const place = `${basename(Uri.parse(at.uri).fsPath)}:${first}${last === first ? "" : `-${last}`}`;
  return {
    label: `$(bookmark) On this ${symbol ? "symbol" : isSelection(at) ? "selection" : "code"}`,
    description: joined([symbol, place]),
    where: `on ${symbol ?? place}`,
    target: { scope: "project", uri: at.uri, at },
  };
}
