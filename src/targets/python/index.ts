import { exampleFrom } from "../examples.ts";
import type { Target } from "../target.ts";
import { hostCommand, installCommands, listCommand, nextSteps } from "./commands.ts";
import { packageOf } from "./names.ts";
import { placed, renderProject } from "./project.ts";
import { refuse } from "./refuse.ts";
import { templates } from "./templates.ts";

export const target: Target = {
  refuse,
  entryFolder: (project, kind) => placed(project, `src/package/${kind}s`),
  placeholderMarker: "TODO: replace this placeholder",

  renderEntries: async (project, entries, existing) =>
    entries.length > 0
      ? (await import("./entries.ts")).renderEntries(project, entries, existing)
      : [],
  renderExample(project) {
    const folder: typeof templates.folder = (name, owner) =>
      templates.folder(name, owner, { package: packageOf(project) });
    const place = (path: string): string => placed(project, path);
    return exampleFrom({ ...templates, folder }, project.example ?? "time", place);
  },
  renderProject: async (project, entries) => renderProject(project, entries),
  deriveFiles: () => [],

  dependencies: { file: "pyproject.toml", folder: ".venv" },
  installCommands,
  buildCommands: () => [],
  listCommand,
  hostCommand,
  nextSteps,
};
