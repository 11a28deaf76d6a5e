// Follows each request from its arrival to its line in the log.
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AuthInfo } from "@modelcontextprotocol/server";
import { log } from "./log.ts";
import { replicas } from "./replicas.ts";
import { httpSettings } from "./settings.ts";

export interface Exchange {
  outgoing: ServerResponse;
  /** Whom the limits count: the user or token, or else the address. */
  caller: string;
  authInfo?: AuthInfo;
  /** Any JSON, until the SDK has checked it. */
  parsedBody?: { method?: unknown; params?: { name?: unknown } } | null;
  /** It waits for notifications, and so never ends by itself. */
  listening?: boolean;
}

export const openExchanges = new Map<ServerResponse, Exchange>();

const { TRUSTED_PROXIES, SLOW_CLIENT_SECONDS } = httpSettings;

/** Each proxy appends the address that it saw. What comes before those, the client made up. */
function addressOf({ headers, socket }: IncomingMessage): string {
  const hops = TRUSTED_PROXIES > 0 ? headers["x-forwarded-for"]?.toString().split(",") : undefined;
  return hops?.slice(-TRUSTED_PROXIES)[0]?.trim() || socket.remoteAddress || "unknown";
}

const brief = (value: unknown): string | undefined =>
  typeof value === "string" ? value.slice(0, 200) : undefined;

export function track(incoming: IncomingMessage, outgoing: ServerResponse): void {
  const start = performance.now();
  const address = addressOf(incoming);
  const exchange: Exchange = { outgoing, caller: `address ${address}` };
  openExchanges.set(outgoing, exchange);

  // A call may be silent for long. A client that stops reading would fill our memory.
  outgoing.setTimeout(SLOW_CLIENT_SECONDS * 1000, () => {
    if (outgoing.writableLength > 0) outgoing.destroy();
  });

  outgoing.on("close", () => {
    openExchanges.delete(outgoing);
    const status = outgoing.headersSent ? outgoing.statusCode : 499;
    // No query, header or argument is logged: any of them may hold a secret.
    log(status >= 500 ? "error" : "info", "request", {
      method: incoming.method,
      path: brief(incoming.url?.split("?", 1)[0]),
      status,
      ms: Math.round(performance.now() - start),
      rpc: brief(exchange.parsedBody?.method),
      name: brief(exchange.parsedBody?.params?.name),
      caller: exchange.authInfo && exchange.caller,
      address,
      degraded: replicas?.degraded || undefined,
    });
  });
}
