// Lays the extension out in build/vscode, with the server's wheel inside, and packs it as build/postil.vsix.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { extensionRoot, python, root } from "./python.mjs";

const folder = join(root, "build/vscode");
rmSync(folder, { recursive: true, force: true });

await build({
  entryPoints: [join(extensionRoot, "src/extension.ts")],
  outfile: join(folder, "extension.js"),
  bundle: true,
  minify: true,
  keepNames: true,
  external: ["vscode"],
  platform: "node",
  target: "node20",
});
python("-m", "build", "--wheel", "--outdir", join(folder, "wheel"));

for (const name of ["README.md", "media"]) {
  cpSync(join(extensionRoot, name), join(folder, name), { recursive: true });
}
for (const name of readdirSync(join(root, "docs/images")).filter((each) => each.startsWith("vscode-"))) {
  cpSync(join(root, "docs/images", name), join(folder, "media", name));
}
cpSync(join(root, "LICENSE"), join(folder, "LICENSE"));

// The extension's version is the server's, which is written in one place.
const version = python("-c", "import postil_core; print(postil_core.__version__)").trim();
const { scripts, dependencies, devDependencies, ...manifest } = JSON.parse(
  readFileSync(join(extensionRoot, "package.json"), "utf8"),
);
const files = ["extension.js", "LICENSE", "media", "wheel"];
writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, version, files }, null, 2));

await createVSIX({
  cwd: folder,
  packagePath: join(root, "build/postil.vsix"),
  dependencies: false,
  allowMissingRepository: true,
});
