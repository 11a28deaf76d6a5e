import { dirname, join } from "node:path";
import { exampleFrom } from "../examples.ts";
import type { Target } from "../target.ts";
import { runScript } from "./package-manager.ts";
import { parts } from "./parts/index.ts";
import {
  listedOutput,
  renderProject,
  SETTINGS_FILE,
  settingSchema,
  stdioArgs,
  testPathOf,
} from "./project.ts";
import { templates } from "./templates.ts";

const foldersUp = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];

export const target: Target = {
  refuse: () => undefined,
  entryFolder: (_project, kind) => `src/${kind}s`,
  isEntryFile: (path) => /\/[^_./][^/]*(?<!\.(test|spec|d))\.ts$/.test(path),
  testPathOf,
  settingsFile: () => SETTINGS_FILE,
  settingLine: (setting) => `${setting.name}: ${settingSchema(setting)},`,
  listedOutput: async (project, schema) => listedOutput(project, schema),

  renderEntries: async (project, entries, existing) =>
    entries.length > 0
      ? (await import("./entries.ts")).renderEntries(project, entries, existing)
      : [],
  renderExample: ({ example = "time" }) => exampleFrom(templates, example),
  renderProject,
  deriveFiles: (project, listing, read) =>
    parts.flatMap((part) => (part.applies(project) && part.derive?.(project, listing, read)) || []),

  dependencies: { file: "package.json", folder: "node_modules" },
  packageNameIn: async (text) => JSON.parse(text).name,
  // Node also looks in the folders above, where a workspace keeps them.
  installedPaths: (root) =>
    foldersUp(root).map((folder) => join(folder, "node_modules/@modelcontextprotocol/server")),
  installers: ({ pm }) => ({ candidates: [], otherwise: [{ file: pm, args: ["install"] }] }),
  buildCommands: ({ pm }) => [{ file: pm, args: ["run", "build"] }],
  listCommand: (project) => ({
    file: process.execPath,
    args: stdioArgs(project),
    env: { MCP_TOOLING: "list" },
  }),
  hostCommand: (_project, root) => ({ file: "node", args: [join(root, "dist", "index.js")] }),
  nextSteps: (project, installed) => [
    ...(installed ? [] : [`${project.pm} install`]),
    ...["test", "inspect", "build"].map((script) => runScript(project, script)),
  ],
};
