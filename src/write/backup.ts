// Copies of files that version control does not protect.
import { constants, copyFileSync, existsSync } from "node:fs";
import { Failure, messageOf } from "../blueprint/errors.ts";

/** Never an earlier backup's name. */
export function backupNameFor(file: string): string {
  let name = `${file}.bak`;
  for (let number = 2; existsSync(name); number += 1) name = `${file}.${number}.bak`;
  return name;
}

/** The copy has the file's permissions, which matters where it holds secrets. */
export function backUp(file: string, backup: string): void {
  try {
    copyFileSync(file, backup, constants.COPYFILE_EXCL);
  } catch (error) {
    throw new Failure(`Cannot back up ${file}: ${messageOf(error)}`, "Nothing was changed.");
  }
}
