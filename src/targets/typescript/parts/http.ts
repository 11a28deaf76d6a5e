import { servesHttp } from "../../../blueprint/project.ts";
import { code } from "../../templates.ts";
import type { Part } from "../part.ts";
import { templates } from "../templates.ts";
import { pinned } from "../versions.ts";

const variant = (path: string, from: string = path) =>
  ({ path, content: templates.text(`http-variants/${from}`), owner: "managed" }) as const;

const http: Part = {
  applies: servesHttp,
  overlay: ({ revision, transport }) => ({
    files: [
      ...templates.folder("http", "managed"),
      variant("src/mcp/http/handler.ts", `src/mcp/http/handler.${revision}.ts`),
      ...(revision === "2026-07-28" ? [] : [variant("src/mcp/http/sessions.ts")]),
    ],
    dependencies: pinned("@hono/node-server", "hono"),
    scripts: {
      "inspect:http": {
        run: "tsx scripts/inspect-http.ts",
        purpose: "Try it in the Inspector, over HTTP",
      },
    },
    settings: [
      {
        title: "HTTP",
        settings: [
          { name: "HOST", optional: true, preset: "127.0.0.1" },
          { name: "PORT", optional: true, preset: "3000" },
        ],
      },
    ],
    readme: {
      title: "Serve it over HTTP",
      body: code(
        `\`node dist/index.js${transport === "both" ? " --http" : ""}\` serves \`http://127.0.0.1:3000/mcp\`.`,
      ),
    },
  }),
};

const httpOnly: Part = {
  applies: ({ transport }) => transport === "http",
  overlay: () => ({
    files: [variant("scripts/serve-stdio.ts")],
    scripts: {
      inspect: {
        run: "tsx scripts/inspect-http.ts",
        purpose: "Try it in the MCP Inspector's web page",
      },
      "inspect:smoke": {
        run: "tsx scripts/inspect-http.ts --smoke",
        purpose: "List its tools with the Inspector's command line",
      },
    },
  }),
};

export const httpParts: Part[] = [http, httpOnly];
