// The Postil output channel, which the extension and its server share.
import { window } from "vscode";

export const log = window.createOutputChannel("Postil", { log: true });
