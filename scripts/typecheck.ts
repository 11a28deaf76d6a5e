// Type-checks the CLI, then the plain TypeScript templates. A project is several template folders
// laid over one another, which is what `rootDirs` tells the compiler.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";

const foldersIn = (parent: string): string[] =>
  readdirSync(parent, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => join("..", parent, entry.name));

const rootDirs = ["templates/typescript", "templates/typescript/examples"].flatMap(foldersIn);
mkdirSync(".cache", { recursive: true });
writeFileSync(
  ".cache/templates.json",
  JSON.stringify({
    extends: "../templates/typescript/base/tsconfig.json",
    compilerOptions: { rootDirs },
    include: ["../templates/typescript"],
  }),
);

for (const project of ["tsconfig.json", ".cache/templates.json"]) {
  const run = await execa("tsc", ["-p", project], {
    stdio: "inherit",
    preferLocal: true,
    reject: false,
  });
  if (run.failed) process.exitCode = 1;
}
