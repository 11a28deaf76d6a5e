// Large programs that only the slow suites and benchmarks need. They stay out of package.json, so
// that installing the CLI from a clone or from git does not download them.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";

const cache = join(import.meta.dirname, "../.cache/tools");

/** Installs packages, each as `name@exact-version`, once. Gives the folder that has their node_modules. */
export async function cachedPackages(...packages: string[]): Promise<string> {
  const folder = join(
    cache,
    packages
      .join("+")
      .replace(/[^\w.+-]/g, "_")
      .slice(0, 200),
  );
  if (existsSync(folder)) return folder;
  mkdirSync(cache, { recursive: true });
  const staging = mkdtempSync(`${folder}.`);
  writeFileSync(join(staging, "package.json"), '{ "private": true, "type": "module" }\n');
  await execa("npm", ["install", "--save-exact", ...packages], { cwd: staging });
  // Another test file may have been quicker.
  if (existsSync(folder)) rmSync(staging, { recursive: true });
  else renameSync(staging, folder);
  return folder;
}
