// Puts this project's tools, resources and prompts on a server. In 2026-07-28 the SDK builds a
// server for every HTTP request, so the work is done once, or only for what the request names.
import type * as mcp from "@modelcontextprotocol/server";
import { stateCodec } from "./ask.ts";
import { relayChanges } from "./changes.ts";
import type { Tool } from "./define.ts";
import { load } from "./discover.ts";
import { adaptToLegacy } from "./legacy.ts";
import { registerPrompt, registerResource, registerTemplate, registerTool } from "./register.ts";

const byName = (a: { name: string }, b: { name: string }): number => (a.name < b.name ? -1 : 1);

const tools = new Map<string, Tool>();
for (const tool of (await load("tools")).toSorted(byName)) {
  if (tools.has(tool.name)) throw new Error(`Two files in src/tools define ${tool.name}.`);
  const { inputSchema, outputSchema } = tool;
  tools.set(tool.name, {
    ...tool,
    inputSchema: inputSchema && convertedOnce(inputSchema),
    outputSchema: outputSchema && convertedOnce(outputSchema),
  });
}
const resources = (await load("resources")).toSorted(byName);
const prompts = (await load("prompts")).toSorted(byName);
let listedTools: mcp.Tool[] | undefined;

/** The SDK would convert a schema to JSON Schema again for each server. */
function convertedOnce(schema: mcp.StandardSchemaWithJSON): mcp.StandardSchemaWithJSON {
  const standard = schema["~standard"];
  const json: Partial<Record<"input" | "output", Record<string, unknown>>> = {};
  const jsonSchema: typeof standard.jsonSchema = {
    input: (options) => (json.input ??= standard.jsonSchema.input(options)),
    output: (options) => (json.output ??= standard.jsonSchema.output(options)),
  };
  return { "~standard": { version: 1, vendor: "mcp", validate: standard.validate, jsonSchema } };
}

export function serverOptions(listCache: mcp.CacheHint): mcp.McpServerOptions {
  return {
    capabilities: { tools: {}, logging: {} },
    requestState: { verify: stateCodec.verify },
    // How often one 2025-11-25 call may stop to ask. The SDK's own ceiling is 8.
    inputRequired: { maxRounds: 50 },
    cacheHints: {
      "server/discover": listCache,
      "tools/list": listCache,
      "prompts/list": listCache,
      "resources/list": listCache,
      "resources/templates/list": listCache,
    },
  };
}

export function offer(server: mcp.McpServer, { era, requestInfo }: mcp.McpRequestContext): void {
  // The SDK has already checked these headers against the request's body.
  const headers = era === "modern" ? requestInfo?.headers : undefined;
  const method = headers?.get("mcp-method");

  const named = method === "tools/call" && tools.get(headers?.get("mcp-name") ?? "");
  if (named) return registerTool(server, named);
  if (method === "tools/list") return offerToolList(server);

  if (!method || method === "tools/call") tools.forEach((tool) => registerTool(server, tool));
  for (const resource of resources) {
    if ("uri" in resource) registerResource(server, resource);
    else registerTemplate(server, resource);
  }
  for (const prompt of prompts) registerPrompt(server, prompt);
  if (resources.length > 0) server.server.registerCapabilities({ resources: { subscribe: true } });
  if (!method) relayChanges(server, era);
  if (era === "legacy") adaptToLegacy(server);
}

/** The SDK lists the tools the first time; later lists reuse that, plus any that server.ts adds. */
function offerToolList(server: mcp.McpServer): void {
  const known = listedTools;
  if (!known) tools.forEach((tool) => registerTool(server, tool));
  server.server.use("tools/list", async (request, sdk, next) => {
    const result = (await next(request, sdk)) as mcp.ListToolsResult;
    listedTools ??= result.tools.filter(({ name }) => tools.has(name));
    return known ? { ...result, tools: [...known, ...result.tools] } : result;
  });
}
