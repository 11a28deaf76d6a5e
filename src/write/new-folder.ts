// Writes a new project. With nothing there to lose, the files need no staging and no journal.
import fs from "node:fs";
import { dirname, join } from "node:path";
import type { GeneratedFile } from "../blueprint/files.ts";
import { removeAll, STAGING, writeFailure } from "./apply.ts";

/** `root` must not exist. After a failure it still does not; after a kill it is marked as half written. */
export function writeNewFolder(root: string, files: GeneratedFile[]): void {
  const mark = join(root, STAGING);
  let current = root;
  let created: string | undefined;
  try {
    created = fs.mkdirSync(mark, { recursive: true });
    for (const folder of new Set(files.map(({ path }) => dirname(path)))) {
      fs.mkdirSync(join(root, folder), { recursive: true });
    }
    for (const { path, content } of files) {
      current = join(root, path);
      fs.writeFileSync(current, content, { flag: "wx" });
    }
    fs.rmdirSync(mark);
  } catch (error) {
    if (created) removeAll(created);
    throw writeFailure(current, error);
  }
}
