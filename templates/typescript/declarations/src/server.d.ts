// Stands in for seeds/server.ts.hbs when the plain templates are type-checked.
import type { McpRequestContext, McpServer } from "@modelcontextprotocol/server";

export function createServer(request: McpRequestContext): McpServer;
