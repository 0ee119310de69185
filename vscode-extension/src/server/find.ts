// Looking for the server: the setting, then PATH, then the extension's own copy. Each step is logged.
import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import { type ExtensionContext, workspace } from "vscode";
import { log } from "../log";
import { ownEnvironment } from "./install";
import { inEnvironment, isProgram, onPath, run } from "./programs";

/** Undefined if there is none that fits. A setting that names an unfit one is an error, not a hint. */
export async function findServer(context: ExtensionContext): Promise<string | undefined> {
  const wanted: string = context.extension.packageJSON.version;
  const setting = workspace.getConfiguration("postil").get("server.path", "").trim();
  if (setting) {
    const program = setting.replace(/^~(?=[\\/])/, homedir);
    const fault = isAbsolute(program) ? await faultOf(program, wanted) : "is not an absolute path";
    if (fault) {
      throw new Error(`The setting postil.server.path names ${setting}, which ${fault}.`);
    }
    log.info(`Using ${program}, from the setting postil.server.path.`);
    return program;
  }
  log.info("postil.server.path is not set. Looking on PATH, then for the extension's own copy.");
  for (const program of [...onPath("postil"), inEnvironment(ownEnvironment(context), "postil")]) {
    const fault = await faultOf(program, wanted);
    log.info(fault ? `Passed over ${program}, which ${fault}.` : `Using ${program}.`);
    if (!fault) {
      return program;
    }
  }
  return undefined;
}

/** The protocol only grows, so any server as new as the extension will do. */
async function faultOf(program: string, wanted: string): Promise<string | undefined> {
  if (!isProgram(program)) {
    return "does not exist or cannot be run";
  }
  const printed = await run(program, ["--version"]).catch((error: Error) => log.warn(error.message));
  const version = printed?.match(/^postil (\d\S*)/)?.[1];
  if (!version) {
    return "does not answer as Postil";
  }
  const isOlder = version.localeCompare(wanted, "en", { numeric: true }) < 0;
  return isOlder ? `is version ${version}, while this extension needs ${wanted} or newer` : undefined;
}
