// What a command is going to do to a folder. `--dry-run` and `--json` print this.
import type { GeneratedFile, ReadFile } from "../blueprint/files.ts";

export type Status = "create" | "update" | "merge" | "identical" | "skip" | "conflict" | "remove";

export interface Action {
  path: string;
  status: Status;
  /** What to write. Absent when the file is left alone or removed. */
  content?: string;
  /** Why, when the status word does not say. */
  note?: string;
}

/** Gives a file the content, whatever it held. */
export function overwrite(
  { path, content }: Pick<GeneratedFile, "path" | "content">,
  read: ReadFile,
): Action {
  const current = read(path);
  if (current === content) return { path, status: "identical" };
  return { path, status: current === undefined ? "create" : "update", content };
}
