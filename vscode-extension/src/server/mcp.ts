// Offering `postil mcp` to VS Code's own agents.
import { Disposable, EventEmitter, lm, McpStdioServerDefinition, workspace } from "vscode";
import type { Sidecar } from "./sidecar";

export function registerMcp(sidecar: Sidecar, version: string): Disposable {
  // Some editors that are built on VS Code lack this part of its API.
  if (!lm?.registerMcpServerDefinitionProvider) {
    return Disposable.from();
  }
  const changed = new EventEmitter<void>();
  return Disposable.from(
    changed,
    sidecar.onDidChangeStatus(({ state }) => state !== "starting" && changed.fire()),
    workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    lm.registerMcpServerDefinitionProvider("postil", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () =>
        sidecar.status.state === "running" ? definitions(sidecar.status.program, version) : [],
    }),
  );
}

/** A server works on one project, so each folder has its own. */
function definitions(program: string, version: string): McpStdioServerDefinition[] {
  const folders = workspace.workspaceFolders ?? [];
  return folders.map((folder) => {
    const label = folders.length > 1 ? `Postil (${folder.name})` : "Postil";
    return new McpStdioServerDefinition(label, program, ["mcp", "--project", folder.uri.fsPath], {}, version);
  });
}
