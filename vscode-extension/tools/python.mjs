// Running the Python that has this checkout installed: $POSTIL_PYTHON, or else the checkout's own .venv.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const extensionRoot = join(import.meta.dirname, "..");
export const root = join(extensionRoot, "..");

export function python(...args) {
  const inVenv = process.platform === "win32" ? "Scripts/python.exe" : "bin/python";
  const program = process.env.POSTIL_PYTHON ?? join(root, ".venv", inVenv);
  return execFileSync(program, args, { cwd: root, encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY });
}
