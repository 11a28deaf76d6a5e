import type { Writable } from "node:stream";
import * as mcp from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { createServer } from "../server.ts";

/** Serves 2025-11-25 only. */
export async function serveOverStdio(output: Writable): Promise<void> {
  const transport = new StdioServerTransport(process.stdin, output);
  await createServer({ era: "legacy" }).connect(transport);

  // Left alone, the SDK would answer a 2026-07-28 request in the older shape.
  const deliver = transport.onmessage;
  transport.onmessage = (message) => {
    if (mcp.isJSONRPCRequest(message) && message.params?._meta?.[mcp.PROTOCOL_VERSION_META_KEY]) {
      const error = { code: mcp.METHOD_NOT_FOUND, message: "Open with initialize (2025-11-25)." };
      transport.send({ jsonrpc: "2.0", id: message.id, error }).catch(console.error);
    } else deliver?.(message);
  };
}
