// The routes, and the order of the checks in front of the SDK.
import * as mcp from "@modelcontextprotocol/server";
import { cors } from "hono/cors";
import { Hono } from "hono/tiny";
import { auth } from "./auth.ts";
import type { Exchange } from "./exchange.ts";
import { handleMcp } from "./handler.ts";
import { limitRate, limitStreams } from "./limits.ts";
import { log } from "./log.ts";
import { guardOrigins } from "./origins.ts";
import { refusal } from "./refusal.ts";
import { replicas } from "./replicas.ts";
import { httpSettings } from "./settings.ts";

export const app = new Hono<{ Bindings: Exchange }>();

app.all("/mcp", guardOrigins, async ({ req: { raw: request }, env: exchange }) => {
  const identity = await auth?.identify(request);
  // Requests without a good token count against their address.
  if (identity instanceof Response) return (await limitRate(exchange)) ?? identity;
  if (identity) {
    exchange.authInfo = identity;
    exchange.caller = String(identity.extra?.subject ?? identity.clientId);
  }
  const refused =
    (await limitRate(exchange)) ??
    (await readBody(request, exchange)) ??
    (identity && auth?.authorize(exchange.parsedBody, identity));
  if (refused) return refused;

  exchange.listening =
    request.method === "GET" || exchange.parsedBody?.method === "subscriptions/listen";
  return (exchange.listening && limitStreams(exchange)) || handleMcp(request, exchange);
});

// A replica without Redis still serves, so it must not be taken out of service.
app.get("/healthz", (c) => c.json({ status: replicas?.degraded ? "degraded" : "ok" }));

if (auth?.metadata) {
  const { metadata } = auth;
  app.use("/.well-known/*", cors());
  app.get("/.well-known/oauth-protected-resource/*", (c) => c.json(metadata));
}

app.notFound(() => refusal(404, "Not found. This server answers at /mcp."));

app.onError((error) => {
  log("error", "A request failed", { error: error.stack });
  return refusal(500, "Internal server error", { code: mcp.INTERNAL_ERROR });
});

/** Fills in `parsedBody`, or gives a refusal. */
async function readBody(request: Request, exchange: Exchange): Promise<Response | undefined> {
  if (request.method !== "POST") return undefined;
  if (!mcp.isJsonContentType(request.headers.get("content-type"))) {
    return refusal(415, "Content-Type must be application/json");
  }
  const limit = httpSettings.MAX_BODY_BYTES;
  try {
    // The SDK's reader counts as it goes, through a web stream. A known length needs neither.
    const fits = Number(request.headers.get("content-length") ?? Infinity) <= limit;
    const body = fits ? { text: await request.text() } : await mcp.readRequestBody(request, limit);
    if (!("text" in body)) return refusal(413, `The limit for a body is ${limit} bytes.`);
    exchange.parsedBody = JSON.parse(body.text);
    return undefined;
  } catch {
    return refusal(400, "Parse error: the body is not valid JSON", { code: mcp.PARSE_ERROR });
  }
}
