// A project's own files, rendered again for other choices or by a later release.
import type { GeneratedFile } from "../blueprint/files.ts";
import type { Project } from "../blueprint/types.ts";
import type { Renderings } from "../plan/reconcile.ts";
import type { Workspace } from "./change.ts";

export async function rerender({ target, state }: Workspace, next: Project): Promise<Renderings> {
  const render = async (project: Project): Promise<GeneratedFile[]> => [
    ...(await target.renderProject(project, [])),
    ...(project.example ? target.renderExample(project).files : []),
  ];
  const after = await render(next);
  const isSame = JSON.stringify(next) === JSON.stringify(state.project);
  return { before: isSame ? after : await render(state.project), after };
}
