// What each option adds to a Python project. In a path, `package` stands for the project's own.
import type { GeneratedFile } from "../../blueprint/files.ts";
import { shortName } from "../../blueprint/names.ts";
import { servesHttp, servesStdio } from "../../blueprint/project.ts";
import type { Project } from "../../blueprint/types.ts";
import type { SettingGroup } from "../env-example.ts";
import { type Code, code } from "../templates.ts";
import { weatherSettings } from "../example-settings.ts";
import { httpSetting, optional } from "../http-settings.ts";
import { INSPECTOR } from "../inspector.ts";
import { distributionOf, packageOf } from "./names.ts";
import { templates } from "./templates.ts";
import type { Package } from "./versions.ts";

export interface Overlay {
  files?: GeneratedFile[];
  dependencies?: Package[];
  settings?: SettingGroup;
  /** A section of the first README. */
  readme?: { title: string; body: Code };
}

/** Gives nothing where its option is not chosen. */
type Part = (project: Project) => Overlay | false;

const variant = (path: string, from: string): GeneratedFile => ({
  path: `src/package/${path}`,
  content: templates.text(`variants/${from}`),
  owner: "managed",
});

const section = (title: string, name: string, data: object): Overlay["readme"] => ({
  title,
  body: code(templates.text(`readme/${name}.md.hbs`, data).trimEnd()),
});

const transportLists = { stdio: '["stdio"]', http: '["http"]', both: '["stdio", "http"]' };

const core: Part = (project) => ({
  files: [
    ...templates.folder("base", "managed", {
      package: packageOf(project),
      transports: code(transportLists[project.transport]),
      inspector: INSPECTOR,
      era: project.revision === "2025-11-25" ? "legacy" : "modern",
    }),
    variant("__main__.py", `main.${project.transport}.py`),
    variant("core/revisions.py", `revisions.${project.revision}.py`),
  ],
  dependencies: ["mcp", "pydantic", "anyio", "python-dotenv", "jsonschema", "regress"],
  settings: {
    title: "Questions to the user",
    settings: [
      optional(
        "MCP_STATE_KEY",
        "",
        "Seals unanswered questions: 32 or more random characters. One process makes its own.",
      ),
    ],
  },
});

/** With these installed, jsonschema also checks dates, times and URIs. */
const formats: Part = () => ({ dependencies: ["rfc3339-validator", "rfc3986-validator"] });

const stdio: Part = (project) =>
  servesStdio(project) && {
    readme: section("Use it in a host", "stdio", {
      key: shortName(project.packageName),
      package: packageOf(project),
    }),
  };

const http: Part = (project) =>
  servesHttp(project) && {
    files: [
      ...templates.folder("http", "managed"),
      variant("core/auth.py", `auth.${project.auth}.py`),
    ],
    dependencies: ["starlette", "uvicorn"],
    settings: {
      title: "HTTP",
      settings: [
        httpSetting("HOST"),
        httpSetting("PORT"),
        httpSetting("ALLOWED_HOSTS", "This server's names other than localhost, between commas."),
        httpSetting("ALLOWED_ORIGINS", "The web pages that may call it. Unset: local ones."),
        httpSetting("MAX_BODY_BYTES"),
        httpSetting("MAX_SESSIONS", "Sessions of 2025-11-25 clients. More are refused."),
        httpSetting("SESSION_IDLE_SECONDS"),
        httpSetting("SHUTDOWN_SECONDS", "The time that running calls get after SIGTERM."),
        project.auth === "none"
          ? httpSetting("ALLOW_UNAUTHENTICATED", "Must be true for a HOST beyond loopback.")
          : {
              name: "MCP_TOKENS",
              optional: false,
              description: "TOKEN, NAME:TOKEN or NAME:TOKEN:SCOPE SCOPE, between commas.",
            },
      ],
    },
    readme: section("Serve it over HTTP", "http", {
      package: packageOf(project),
      bearer: project.auth === "bearer",
    }),
  };

function docker(project: Project): Overlay | false {
  const data = {
    package: packageOf(project),
    image: code(distributionOf(project)),
    http: servesHttp(project),
    open: project.auth === "none",
  };
  return (
    project.with.includes("docker") && {
      files: templates.folder("docker", "managed", data),
      readme: section("Run it in Docker", "docker", data),
    }
  );
}

const ci: Part = (project) =>
  project.with.includes("ci") && { files: templates.folder("ci", "managed") };

const examples: Record<NonNullable<Project["example"]>, Overlay> = {
  // Windows has no time zone data of its own.
  time: { dependencies: ["tzdata"] },
  weather: {
    dependencies: ["httpx2"],
    settings: weatherSettings,
  },
  orders: {
    settings: {
      title: "Orders",
      settings: [
        optional("ORDERS_FILE", "data/orders.db", "A SQLite file, from the project's root."),
      ],
    },
  },
};

const example: Part = (project) => project.example !== undefined && examples[project.example];

export const overlaysOf = (project: Project): Overlay[] =>
  [core, formats, example, stdio, http, docker, ci].flatMap((part) => part(project) || []);
