import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { app } from "./app.ts";
import { httpSettings } from "./settings.ts";

export async function serveOverHttp(): Promise<void> {
  const { HOST, PORT } = httpSettings;
  const server = createServer(getRequestListener(app.fetch));
  await once(server.listen(PORT, HOST), "listening").catch((error: Error) => {
    console.error(`Cannot listen on ${HOST}:${PORT}: ${error.message}. Set HOST or PORT.`);
    process.exit(1);
  });
  const { port } = server.address() as AddressInfo;
  console.error(`Listening on http://${HOST.includes(":") ? `[${HOST}]` : HOST}:${port}/mcp`);
}
