// Turns the plain values that handlers return into the protocol's results.
import * as mcp from "@modelcontextprotocol/server";
import type { ResourceReturn, Tool } from "./define.ts";

export async function toolResult(value: unknown, tool: Tool): Promise<mcp.CallToolResult> {
  const whole = value as Partial<mcp.CallToolResult> | undefined;
  // An output object may have a `content` field of its own.
  const isWhole = tool.outputSchema
    ? Array.isArray(whole?.content) && (whole.isError || "structuredContent" in whole)
    : Array.isArray(whole?.content) && mcp.isCallToolResult(value);
  if (isWhole) return value as mcp.CallToolResult;

  if (!tool.outputSchema) {
    const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "Done.");
    return { content: [{ type: "text", text }] };
  }
  // Parsing fills in defaults and drops undeclared fields. The SDK reports a value that fails.
  const parsed = await tool.outputSchema["~standard"].validate(value);
  const structuredContent = parsed.issues ? value : parsed.value;
  const text = JSON.stringify(structuredContent) ?? "";
  return { content: [{ type: "text", text }], structuredContent };
}

export function resourceResult(
  value: ResourceReturn,
  uri: string,
  mimeType: string | undefined,
): mcp.ReadResourceResult {
  if (value === undefined) throw new mcp.ResourceNotFoundError(uri);
  if (typeof value === "string") return { contents: [{ uri, mimeType, text: value }] };
  if (!(value instanceof Uint8Array)) return value;
  return { contents: [{ uri, mimeType, blob: Buffer.from(value).toString("base64") }] };
}

export function promptResult(value: string | mcp.GetPromptResult): mcp.GetPromptResult {
  if (typeof value !== "string") return value;
  return { messages: [{ role: "user", content: { type: "text", text: value } }] };
}
