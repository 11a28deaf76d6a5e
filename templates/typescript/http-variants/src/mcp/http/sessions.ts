// 2025-11-25 clients get a session each, because their answers and subscriptions arrive in later
// requests. Sessions are limited in number, and end when idle.
import { randomUUID } from "node:crypto";
import * as mcp from "@modelcontextprotocol/server";
import { createServer } from "../../server.ts";
import { refusal } from "./refusal.ts";
import { httpSettings } from "./settings.ts";

interface Session {
  transport: mcp.WebStandardStreamableHTTPServerTransport;
  idle: NodeJS.Timeout;
}

/** Least recently used first. */
const sessions = new Map<string, Session>();

export async function handleSession(
  request: Request,
  options: mcp.McpHandlerRequestOptions,
): Promise<Response> {
  const id = request.headers.get("mcp-session-id");
  if (id === null) {
    if (mcp.isInitializeRequest(options.parsedBody)) return open(request, options);
    return refusal(400, "Open a 2025-11-25 session with initialize, then send its Mcp-Session-Id");
  }
  const session = sessions.get(id);
  if (!session) return refusal(404, "Session not found", -32001);
  sessions.delete(id);
  sessions.set(id, session);
  session.idle.refresh();
  return session.transport.handleRequest(request, options);
}

async function open(request: Request, options: mcp.McpHandlerRequestOptions): Promise<Response> {
  const id = randomUUID();
  const transport = new mcp.WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: () => id,
  });
  const idle = setTimeout(() => void transport.close(), httpSettings.SESSION_IDLE_SECONDS * 1000);
  transport.onclose = () => {
    clearTimeout(idle);
    sessions.delete(id);
  };
  if (sessions.size >= httpSettings.MAX_SESSIONS) {
    void sessions.values().next().value?.transport.close();
  }
  sessions.set(id, { transport, idle: idle.unref() });
  await createServer({ era: "legacy", authInfo: options.authInfo }).connect(transport);
  const response = await transport.handleRequest(request, options);
  if (!response.ok) await transport.close();
  return response;
}
