import { join } from "node:path";
import { exampleFrom } from "../examples.ts";
import type { Target } from "../target.ts";
import { runScript } from "./package-manager.ts";
import { parts } from "./parts/index.ts";
import { renderProject, stdioArgs } from "./project.ts";
import { templates } from "./templates.ts";

export const target: Target = {
  refuse: () => undefined,
  entryFolder: (_project, kind) => `src/${kind}s`,
  placeholderMarker: "is not implemented yet",

  renderEntries: async (project, entries, existing) =>
    entries.length > 0
      ? (await import("./entries.ts")).renderEntries(project, entries, existing)
      : [],
  renderExample: ({ example = "time" }) => exampleFrom(templates, example),
  renderProject,
  deriveFiles: (project, listing, read) =>
    parts.flatMap((part) => (part.applies(project) && part.derive?.(project, listing, read)) || []),

  dependencies: { file: "package.json", folder: "node_modules" },
  installCommands: async ({ pm }) => [{ file: pm, args: ["install"] }],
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
