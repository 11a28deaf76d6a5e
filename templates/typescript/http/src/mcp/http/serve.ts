import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { app } from "./app.ts";
import { openExchanges, track } from "./exchange.ts";
import { log } from "./log.ts";
import { ownHost } from "./origins.ts";
import { httpSettings, refuseToStart } from "./settings.ts";
import { shutDownOnSignal } from "./shutdown.ts";

export async function serveOverHttp(): Promise<void> {
  const { HOST, PORT, SLOW_CLIENT_SECONDS } = httpSettings;
  const patience = Math.ceil(SLOW_CLIENT_SECONDS * 1000);
  const server = createServer({
    headersTimeout: patience,
    requestTimeout: patience,
    connectionsCheckingInterval: 1000,
    // Longer than a proxy's usual 60 s, so that none sends a request into a closing connection.
    keepAliveTimeout: 75_000,
  });
  server.on("request", track);
  shutDownOnSignal(server);
  server.on(
    "request",
    getRequestListener((request, { outgoing }) =>
      app.fetch(request, openExchanges.get(outgoing as ServerResponse)),
    ),
  );

  await once(server.listen(PORT, HOST), "listening").catch((error: Error) =>
    refuseToStart(`Cannot listen on ${ownHost}:${PORT}: ${error.message}. Set HOST or PORT.`),
  );
  log("info", `Listening on http://${ownHost}:${(server.address() as AddressInfo).port}/mcp`);
}
