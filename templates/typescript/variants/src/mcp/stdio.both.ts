import type { Writable } from "node:stream";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { createServer } from "../server.ts";

/** Serves 2026-07-28 or 2025-11-25, whichever the client opens with. */
export async function serveOverStdio(output: Writable): Promise<void> {
  const transport = new StdioServerTransport(process.stdin, output);
  serveStdio(createServer, { transport, onerror: console.error });
}
