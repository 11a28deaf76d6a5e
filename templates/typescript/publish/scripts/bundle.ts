// Makes NAME-VERSION.mcpb, which desktop hosts install in one step. Only the built server and the
// files named here go in, so neither .env nor the sources can.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "./build.ts";

// Brings manifest.json up to date.
await import("./manifest.ts");
if (process.exitCode) process.exit();

const manifest = JSON.parse(new TextDecoder().decode(readFileSync("manifest.json")));
const folder = "node_modules/.cache/bundle";
rmSync(folder, { recursive: true, force: true });

// A host talks to a bundle over stdio, so a server that serves only HTTP has a second entry point.
const entry = existsSync("src/index.stdio.ts") ? "src/index.stdio.ts" : "src/index.ts";
if (!(await build(entry, join(folder, "dist")))) process.exit(1);
writeFileSync(join(folder, "package.json"), '{ "type": "module" }\n');
writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest, null, 2));

/** What npm publishes beside dist/ goes in too: list data files in package.json's "files". */
const { files = [] } = JSON.parse(new TextDecoder().decode(readFileSync("package.json")));
const icons = (manifest.icons ?? []).map((icon: { src: string }) => icon.src);
const pictures = [manifest.icon ?? [], icons, manifest.screenshots ?? []].flat();
for (const path of ["README.md", "LICENSE", ...files, ...pictures]) {
  if (existsSync(path) && !existsSync(join(folder, path))) {
    cpSync(path, join(folder, path), { recursive: true });
  }
}

const file = `${manifest.name}-${manifest.version}.mcpb`.replace(/[^\w.+-]/g, "-");
// Through a shell, because mcpb is a batch file on Windows.
const packed = spawnSync(`mcpb pack ${folder} ./${file}`, { shell: true, stdio: "inherit" });
process.exitCode = packed.status ?? 1;
