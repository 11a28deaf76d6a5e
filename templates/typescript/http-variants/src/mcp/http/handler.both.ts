// Answers both revisions: 2026-07-28 without state, 2025-11-25 in sessions.
import { isLegacyRequest } from "@modelcontextprotocol/server";
import type { Exchange } from "./exchange.ts";
import { closeSessions, handleSession } from "./sessions.ts";
import { closeStateless, handleStateless } from "./stateless.ts";

export async function handleMcp(request: Request, exchange: Exchange): Promise<Response> {
  // The header spares most requests a second look at their body. The SDK checks that they agree.
  const legacy =
    request.headers.get("mcp-protocol-version") !== "2026-07-28" &&
    (await isLegacyRequest(request, exchange.parsedBody));
  return legacy ? handleSession(request, exchange) : handleStateless(request, exchange);
}

export async function closeMcp(): Promise<void> {
  await Promise.all([closeStateless(), closeSessions()]);
}
