// Each memory as a Markdown file, so that it is edited, saved and compared like any other.
import {
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FileChangeType,
  type FileStat,
  FileSystemError,
  type FileSystemProvider,
  FileType,
  type Memento,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import { codeOf, messageOf } from "../server/failure";
import type { Sidecar } from "../server/sidecar";
import type { MemoryRef, Row } from "../server/types";
import { currentUri } from "../ui/here";
import { running, tell, withoutLinks } from "../ui/messages";
import { asPath, digestOf, showDiff, textUri } from "../ui/texts";
import { pastSecrets } from "./write";

export const SCHEME = "postil";

/** By id, a file of the project that each memory was opened from. It is no part of the URI, which errors show. */
const openedFrom = new Map<string, string | undefined>();

/** By id, the digest of each memory and its code when it was last opened. A save confirms no other code. */
const openedAt = new Map<string, string>();

/** Its tab has its first words. One that is open keeps its tab, though those have changed. */
export function bufferUri({ id, title, digest }: Row, uri: string | undefined): Uri {
  openedFrom.set(id, uri);
  openedAt.set(id, digest);
  const open = workspace.textDocuments.find((each) => each.uri.scheme === SCHEME && each.uri.query === id);
  return (
    open?.uri ?? Uri.from({ scheme: SCHEME, path: asPath(`${title.replace(/[.…]$/, "")}.md`), query: id })
  );
}

export function refOf({ query: id }: Uri): MemoryRef {
  return { id, uri: openedFrom.get(id) ?? currentUri() };
}

/** Beside the code, so that both can be read, and where other memories are if some are open. */
export async function showBuffer(buffer: Uri): Promise<void> {
  const other = window.visibleTextEditors.find(({ document }) => document.uri.scheme === SCHEME);
  const isOnCode = window.activeTextEditor?.document.uri.scheme === "file";
  const viewColumn = other?.viewColumn ?? (isOnCode ? ViewColumn.Beside : ViewColumn.Active);
  await window.showTextDocument(buffer, { viewColumn });
}

export class MemoryBuffers implements FileSystemProvider {
  private readonly changed = new EventEmitter<FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  private changedAt = Date.now();
  private readonly lastRead = new Map<string, string>();

  /** `bases` has a digest of the text that each buffer's edits began from. It outlives the window, as they do. */
  constructor(
    private readonly sidecar: Sidecar,
    private readonly bases: Memento,
  ) {}

  register(): Disposable {
    return Disposable.from(
      workspace.registerFileSystemProvider(SCHEME, this, { isCaseSensitive: true }),
      this.sidecar.onDidChange(() => this.reload()),
      // What was read counts only once the buffer has it: VS Code drops it if the user types meanwhile.
      workspace.onDidChangeTextDocument(({ document }) => {
        const read = this.lastRead.get(document.uri.toString());
        return read && read === digestOf(document.getText()) && this.setBase(document.uri, read);
      }),
      workspace.onDidCloseTextDocument(({ uri, isClosed, isDirty }) => {
        return isClosed && !isDirty && this.lastRead.delete(uri.toString()) && this.setBase(uri, undefined);
      }),
    );
  }

  /** VS Code sees a conflict only where the size differs. So the size never does, and the text decides. */
  stat(): FileStat {
    return { type: FileType.File, ctime: 0, mtime: this.changedAt, size: 0 };
  }

  async readFile(buffer: Uri): Promise<Uint8Array> {
    const { content } = await this.get(buffer);
    this.lastRead.set(buffer.toString(), digestOf(content));
    if (!workspace.textDocuments.some(({ uri }) => uri.toString() === buffer.toString())) {
      await this.setBase(buffer, digestOf(content));
    }
    return Buffer.from(content);
  }

  async writeFile(buffer: Uri, bytes: Uint8Array): Promise<void> {
    const stored = await this.get(buffer);
    if (digestOf(stored.content) !== this.bases.get(buffer.toString())) {
      await showDiff("Stored ↔ yours", textUri("memory.md", stored.content), buffer);
      // Having been shown the other side, the user may save over it. It stays in the history.
      await this.setBase(buffer, digestOf(stored.content));
      throw new Error(
        "It changed while you were editing. Take what you want from the stored text, then save again.",
      );
    }
    const content = Buffer.from(bytes).toString();
    // A buffer that outlived its window has no digest, and nobody knows which code it was written for.
    const [ref, digest] = [refOf(buffer), openedAt.get(stored.id) ?? "unknown"];
    const change = { name: stored.id, uri: ref.uri, content, expectedRev: stored.rev, digest };
    const result = await pastSecrets((leave) =>
      this.sidecar.request("update", { ...change, ...leave, keepSimilar: true }),
    ).catch((error) => {
      throw new Error(withoutLinks(messageOf(error)));
    });
    if (!result) {
      throw new Error("It holds a secret.");
    }
    await this.setBase(buffer, digestOf(content));
    for (const { code, message } of result.warnings) {
      if (code === "not_confirmed" || code === "still_suspect") {
        tell(message, { "Show the Diff": running("postil.compare", ref) });
      }
    }
  }

  watch = () => Disposable.from();
  readDirectory = () => [];
  createDirectory = () => undefined;
  delete = refuse;
  rename = refuse;

  private setBase(buffer: Uri, digest: string | undefined): Thenable<void> {
    return this.bases.update(buffer.toString(), digest);
  }

  private get(buffer: Uri) {
    const { id, uri } = refOf(buffer);
    return this.sidecar.request("get", { name: id, uri }).catch((error) => {
      throw codeOf(error) === "memory_not_found" ? FileSystemError.FileNotFound(buffer) : error;
    });
  }

  private reload(): void {
    if (this.sidecar.isRunning) {
      this.changedAt = Date.now();
      const buffers = workspace.textDocuments.filter(({ uri }) => uri.scheme === SCHEME);
      this.changed.fire(buffers.map(({ uri }) => ({ type: FileChangeType.Changed, uri })));
    }
  }
}

function refuse(): never {
  throw FileSystemError.NoPermissions("A memory is no file. To take it out of use, retire it.");
}
