// Every command of the extension, and how each finds the memory that it is about.
import { commands, Disposable, type ExtensionContext, Uri, window } from "vscode";
import * as code from "./code/actions";
import { log } from "./log";
import * as actions from "./memories/actions";
import type { Adding } from "./memories/add";
import { refOf, SCHEME } from "./memories/buffers";
import { search } from "./memories/search";
import type { Panel } from "./panel/panel";
import * as review from "./panel/review";
import type { Reviewed, Row } from "./panel/rows";
import type { SectionName } from "./panel/sections";
import { importFile, importFound } from "./project/importing";
import { chooseModel, scan } from "./project/scan";
import * as summary from "./project/summary";
import { sync } from "./project/sync";
import { chooseWatcherMode } from "./project/watcher";
import { openWorkflow, pickWorkflow } from "./project/workflows";
import { installServer } from "./server/install";
import type { Sidecar } from "./server/sidecar";
import type { MemoryRef, Place } from "./server/types";
import { currentUri, placeAtCursor } from "./ui/here";
import { complain, tell } from "./ui/messages";

/** From a link or a lens, from a row of the panel, from an editor's title, or from the palette. */
type Given = MemoryRef | Row | Uri | undefined;
type Picker = (sidecar: Sidecar) => Promise<MemoryRef | undefined>;
type Action = (sidecar: Sidecar, ref: MemoryRef) => Promise<void>;

export function registerCommands(
  context: ExtensionContext,
  sidecar: Sidecar,
  adding: Adding,
  panel: Panel,
): Disposable {
  const { drafts } = adding;
  const onChosen = (pick: Picker, act: Action) => async (given: Given) => {
    const ref = refIn(given) ?? (await pick(sidecar));
    return ref && act(sidecar, ref);
  };
  const onMemory = (title: string, act: Action) =>
    unlessRowIsLost((given: Given) =>
      onChosen(bySearch(title), act)(given ?? window.activeTextEditor?.document.uri),
    );
  const onReviewed = (act: (reviewed: Reviewed) => Promise<void>) =>
    unlessRowIsLost((row?: Row) => row?.review && act(row.review));

  const table: Record<string, (...args: never[]) => unknown> = {
    add: (given?: { at?: Place }) => adding.add(given?.at),
    addHere: () => adding.add(placeAtCursor()),
    addGlobal: () => adding.addGlobal(),
    saveDraft: (uri?: Uri, exit?: unknown) => drafts.save(uri, typeof exit === "number" ? exit : 0),
    query: () => actions.query(sidecar),
    show: () => summary.show(sidecar),
    prime: () => summary.prime(sidecar),
    path: () => summary.showPath(sidecar),
    edit: () => summary.edit(sidecar, "project"),
    editGlobal: () => summary.edit(sidecar, "global"),

    open: unlessRowIsLost(onChosen(bySearch("Open"), actions.open)),
    openAny: (given: { ids: string[]; uri: string }) => actions.openAny(sidecar, given),
    pin: onMemory("Pin", actions.pin),
    unpin: onMemory("Unpin", actions.unpin),
    retire: onMemory("Retire", actions.retire),
    // The panel's own menu passes the row that has the focus, which is never a retired memory.
    restore: (given: Given) =>
      onChosen(actions.pickRetired, actions.restore)(given && "label" in given ? undefined : given),
    history: onMemory("History", actions.history),
    goToCode: onMemory("Go to code", code.goToCode),
    diff: onMemory("Diff", code.diff),
    confirm: onMemory("Confirm", code.confirm),
    attach: onMemory("Attach", code.attach),
    openWorkflow: onChosen(pickWorkflow, (_, ref) => openWorkflow(sidecar, drafts, ref)),

    review: () => panel.reveal("To review"),
    "review.show": onReviewed(review.showReviewed),
    "review.accept": onReviewed((reviewed) => review.accept(sidecar, reviewed)),
    "review.reject": onReviewed((reviewed) => review.reject(sidecar, reviewed)),
    "review.edit": onReviewed((reviewed) => review.reword(sidecar, drafts, reviewed)),
    "review.resolve": onReviewed((reviewed) => review.resolve(sidecar, drafts, reviewed)),
    refresh: () => panel.refresh(),
    showMore: (name: SectionName) => panel.showMore(name),

    import: () => importFound(sidecar),
    importFile: (file?: Uri) => importFile(sidecar, file),
    scan: () => scan(sidecar),
    chooseModel: () => chooseModel(sidecar),
    sync: () => sync(sidecar),
    watchMode: () => chooseWatcherMode(sidecar),

    installServer: () => sidecar.restart(() => installServer(context)),
    restartServer: () => sidecar.restart(),
    showLog: () => log.show(),
  };
  return Disposable.from(
    ...Object.entries(table).map(([name, run]) =>
      commands.registerCommand(`postil.${name}`, async (...args: never[]) => {
        try {
          await run(...args);
        } catch (error) {
          complain(error);
        }
      }),
    ),
  );
}

/**
 * While VS Code redraws a list it forgets the rows, and a click on one brings an empty argument. The palette
 * brings none at all. Taking the one for the other would act on whichever memory is open.
 */
function unlessRowIsLost<T>(run: (given?: T) => unknown): (...args: T[]) => unknown {
  return (...args) =>
    args.length && !args[0] ? tell("The list was changing, so nothing was done. Try again.") : run(args[0]);
}

function refIn(given: Given): MemoryRef | undefined {
  if (given instanceof Uri) {
    return given.scheme === SCHEME ? refOf(given) : undefined;
  }
  return given && ("ref" in given ? given.ref : (given as MemoryRef));
}

function bySearch(title: string): Picker {
  return async (sidecar) => {
    const uri = currentUri();
    const found = await search(sidecar, title, uri, (each) => !each.file);
    return found && { id: found.id, uri };
  };
}
