// The routes, and the guards in front of them.
import * as mcp from "@modelcontextprotocol/server";
import { Hono } from "hono/tiny";
import { handleMcp } from "./handler.ts";
import { refusal } from "./refusal.ts";
import { httpSettings } from "./settings.ts";

export const app = new Hono();

app.get("/healthz", (c) => c.json({ status: "ok" }));

app.all("/mcp", async ({ req: { raw: request } }) => {
  // Without these, any web page could reach a server on the user's own machine.
  const foreign =
    mcp.hostHeaderValidationResponse(request, mcp.localhostAllowedHostnames()) ??
    mcp.originValidationResponse(request, mcp.localhostAllowedOrigins());
  if (foreign) return foreign;
  if (request.method !== "POST") return handleMcp(request, {});

  if (!mcp.isJsonContentType(request.headers.get("content-type"))) {
    return refusal(415, "Content-Type must be application/json");
  }
  const text = await readBody(request, httpSettings.MAX_BODY_BYTES);
  if (text === undefined) return refusal(413, `The limit is ${httpSettings.MAX_BODY_BYTES} bytes`);
  let parsedBody: unknown;
  try {
    parsedBody = JSON.parse(text);
  } catch {
    return refusal(400, "Parse error: the body is not valid JSON", mcp.PARSE_ERROR);
  }
  return handleMcp(request, { parsedBody });
});

/** Gives `undefined` past the limit. A body of known length is read without a web stream, which is slow. */
async function readBody(request: Request, limit: number): Promise<string | undefined> {
  const length = request.headers.get("content-length");
  if (length !== null) return Number(length) > limit ? undefined : request.text();
  const body = await mcp.readRequestBody(request, limit);
  return body.tooLarge ? undefined : body.text;
}
