// Builds a project and asks the server itself what it lists.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure, messageOf } from "../blueprint/errors.ts";
import { inTurn } from "../blueprint/phrases.ts";
import { type ListOptions, listServer, type Observed } from "../inspect/index.ts";
import { runAll } from "../write/run.ts";
import type { OpenProject } from "./open-project.ts";

/** They may also lie in a folder above, as they do in a workspace. */
export function hasDependencies({ root, target }: OpenProject): boolean {
  const isInOrAbove = (folder: string): boolean =>
    existsSync(join(folder, target.dependencies.folder)) ||
    (dirname(folder) !== folder && isInOrAbove(dirname(folder)));
  return isInOrAbove(root);
}

export async function installHint({ state, target }: OpenProject): Promise<string> {
  const commands = await target.installCommands(state.project);
  return `run ${inTurn(commands)}`;
}

export async function buildProject(project: OpenProject): Promise<void> {
  const reason = await runAll(project.target.buildCommands(project.state.project), project.root);
  if (reason === undefined) return;
  throw new Failure(
    `The project does not build: ${reason.trim()}`,
    `Correct it. If its dependencies are missing, ${await installHint(project)}.`,
  );
}

/** In the newest era that the project speaks, unless `options` name another. */
export async function listProject(open: OpenProject, options: ListOptions): Promise<Observed> {
  const {
    root,
    target,
    state: { project },
  } = open;
  const era = project.revision === "2025-11-25" ? "legacy" : "modern";
  const command = target.listCommand(project, root);
  try {
    return await listServer({ command, cwd: root }, { era, ...options });
  } catch (error) {
    const fix = hasDependencies(open)
      ? "Correct the server, or give a slow one a longer --timeout."
      : `Its dependencies are missing: ${await installHint(open)}.`;
    throw new Failure(messageOf(error), fix);
  }
}
