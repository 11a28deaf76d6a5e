// Builds a project and asks the server itself what it lists.
import { Failure, messageOf } from "../blueprint/errors.ts";
import { type ListOptions, listServer, type Observed } from "../inspect/index.ts";
import { commandLine, runAll } from "../write/run.ts";
import type { OpenProject } from "./open-project.ts";

export async function buildProject({ root, state, target }: OpenProject): Promise<void> {
  const reason = await runAll(target.buildCommands(state.project), root);
  if (reason === undefined) return;
  const install = (await target.installCommands(state.project)).map(commandLine).join("`, then `");
  throw new Failure(
    `The project does not build: ${reason.trim()}`,
    `Correct it. If its dependencies are missing, run \`${install}\`.`,
  );
}

/** In the newest era that the project speaks, unless `options` name another. */
export async function listProject(
  { root, state: { project }, target }: OpenProject,
  options: ListOptions,
): Promise<Observed> {
  const era = project.revision === "2025-11-25" ? "legacy" : "modern";
  const command = target.listCommand(project, root);
  try {
    return await listServer({ command, cwd: root }, { era, ...options });
  } catch (error) {
    throw new Failure(
      messageOf(error),
      "Correct the server, or give a slow one a longer --timeout.",
    );
  }
}
