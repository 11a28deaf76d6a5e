// Answers both revisions: 2026-07-28 without state, 2025-11-25 in sessions.
import * as mcp from "@modelcontextprotocol/server";
import { createServer } from "../../server.ts";
import { bus } from "../changes.ts";
import { handleSession } from "./sessions.ts";

const modern = mcp.createMcpHandler(createServer, { legacy: "reject", bus });

export async function handleMcp(
  request: Request,
  options: mcp.McpHandlerRequestOptions,
): Promise<Response> {
  const legacy = await mcp.isLegacyRequest(request, options.parsedBody);
  return legacy ? handleSession(request, options) : modern.fetch(request, options);
}
