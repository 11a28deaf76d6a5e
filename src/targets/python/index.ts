import { exampleFrom } from "../examples.ts";
import type { Target } from "../target.ts";
import { hostCommand, installers, listCommand, nextSteps, pythonIn } from "./commands.ts";
import { packageOf } from "./names.ts";
import { placed, renderProject, settingType, testPathOf } from "./project.ts";
import { refuse } from "./refuse.ts";
import { supportIn } from "./support.ts";
import { templates } from "./templates.ts";

export const target: Target = {
  refuse,
  entryFolder: (project, kind) => placed(project, `src/package/${kind}s`),
  isEntryFile: (path) => /\/(?!_)[^/.]+\.py$/.test(path),
  testPathOf,
  settingsFile: (project) => placed(project, "src/package/settings.py"),
  settingLine: (setting) => `${setting.name}: ${settingType(setting)}`,
  listedOutput: async (project, schema) =>
    (await import("./tool-schemas.ts")).listedOutput(project, schema),

  renderEntries: async (project, entries, existing) =>
    entries.length > 0
      ? (await import("./entries.ts")).renderEntries(project, entries, existing)
      : [],
  supportIn,
  renderExample(project) {
    const folder: typeof templates.folder = (name, owner) =>
      templates.folder(name, owner, { package: packageOf(project) });
    const place = (path: string): string => placed(project, path);
    return exampleFrom({ ...templates, folder }, project.example ?? "time", place);
  },
  renderProject: async (project, entries) => renderProject(project, entries),
  deriveFiles: () => [],

  dependencies: { file: "pyproject.toml", folder: ".venv" },
  async packageNameIn(text) {
    const { getStaticTOMLValue, parseTOML } = await import("toml-eslint-parser");
    return Object(getStaticTOMLValue(parseTOML(text)).project).name;
  },
  installedPaths: (root) => [pythonIn(root)],
  installers,
  buildCommands: () => [],
  listCommand,
  hostCommand,
  nextSteps,
};
