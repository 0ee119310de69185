// From the server's paths, which start at a repository's real root, to the URIs that the editor knows.
import { realpathSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { Uri, workspace } from "vscode";

/** A workspace that was opened through a symbolic link keeps that spelling, or its files would open twice. */
export function fileOf(root: string, path: string): Uri {
  const file = join(root, path);
  for (const { uri } of workspace.workspaceFolders ?? []) {
    const within = relative(real(uri.fsPath), file);
    if (!within.startsWith("..") && !isAbsolute(within)) {
      return Uri.file(join(uri.fsPath, within));
    }
  }
  return Uri.file(file);
}

function real(folder: string): string {
  try {
    return realpathSync(folder);
  } catch {
    return folder;
  }
}
