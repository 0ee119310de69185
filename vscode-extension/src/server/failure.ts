// Reading the errors that requests end with.
import { CancellationError } from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";

/** The server's own code, such as `secret_detected`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof ResponseError ? error.data?.code : undefined;
}

/** Without advice about flags, which an editor has none of. */
export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/, or pass --.*$/s, ".");
}

export function wasCancelled(error: unknown): boolean {
  const byRequest = error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled;
  return byRequest || error instanceof CancellationError;
}
