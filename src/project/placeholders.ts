// Finds the entries of a project whose code is still the generated placeholder.
import { readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { kinds } from "../blueprint/types.ts";
import { type Finding, findingsOf } from "../check/finding.ts";
import { filesIn } from "../write/disk.ts";
import type { OpenProject } from "./open-project.ts";

const editorsFile = /\/\.[^/]*$|~$|\.(bak|orig)$/;

export function placeholderFindings({ root, state, target }: OpenProject): Finding[] {
  const names = new Map(state.entries.map(({ files, name }) => [files[0], name]));
  return kinds.flatMap((kind) =>
    filesIn(root, target.entryFolder(state.project, kind))
      .filter((path) => !editorsFile.test(path))
      .filter((path) => readFileSync(join(root, path)).includes(target.placeholderMarker))
      .flatMap((path) => {
        const name = names.get(path) ?? parse(path).name;
        return findingsOf({ kind, name }, [["placeholder", path, "is not implemented yet"]]);
      }),
  );
}
