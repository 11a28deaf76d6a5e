import { servesHttp } from "../../../blueprint/project.ts";
import type { Part } from "../part.ts";
import { templates } from "../templates.ts";
import { pinned } from "../versions.ts";

export const core: Part = {
  applies: () => true,
  overlay: (project) => ({
    files: [
      ...templates.folder("base", "managed"),
      {
        path: "src/index.ts",
        content: templates.text(`variants/src/index.${project.transport}.ts`),
        owner: "managed",
      },
      {
        path: "src/mcp/offer.ts",
        content: templates.text("variants/src/mcp/offer.ts.hbs", {
          legacy: legacy.applies(project),
          stateless: servesHttp(project) && project.revision !== "2025-11-25",
        }),
        owner: "managed",
      },
    ],
    dependencies: pinned(
      "@modelcontextprotocol/client",
      "@modelcontextprotocol/server",
      "@types/node",
      "esbuild",
      "oxlint",
      "prettier",
      "tsx",
      "typescript",
      "vite",
      "vitest",
      "zod",
    ),
    scripts: {
      dev: { run: "tsx scripts/dev.ts", purpose: "Run the server, restarting it on changes" },
      build: { run: "tsx scripts/build.ts", purpose: "Bundle the server into dist/" },
      start: { run: "node dist/index.js", purpose: "Run the built server" },
      test: { run: "vitest run", purpose: "Test through the official client" },
      typecheck: { run: "tsc", purpose: "Check the types" },
      lint: { run: "oxlint --deny-warnings", purpose: "Lint the code" },
      format: { run: "prettier --write .", purpose: "Format the code" },
      "format:check": { run: "prettier --check .", purpose: "Fail on unformatted code" },
      manifest: {
        run: "tsx scripts/manifest.ts",
        purpose: "Update mcp-manifest.json; with --check, fail if it is out of date",
      },
    },
    settings: [
      {
        title: "Questions to the user",
        settings: [
          {
            name: "MCP_STATE_KEY",
            optional: true,
            description:
              "Signs unanswered questions: 32 or more random characters. One process makes its own.",
          },
        ],
      },
    ],
  }),
};

export const legacy: Part = {
  applies: ({ revision }) => revision !== "2026-07-28",
  overlay: () => ({ files: templates.folder("legacy", "managed") }),
};

export const JSON_SCHEMA_SUPPORT = "json-schema";

export const jsonSchema: Part = {
  applies: ({ support }) => support.includes(JSON_SCHEMA_SUPPORT),
  overlay: () => ({ files: templates.folder("json-schema", "managed") }),
};
