// Turns the API's reply into a tool's result.
import type * as mcp from "@modelcontextprotocol/server";

const MOST_BYTES = 5 * 1024 * 1024;
const MOST_CHARACTERS = 50_000;
const MOST_ERROR_CHARACTERS = 2000;

const textTypes = /^$|^text\/|[/+-](json|jsonl|ndjson|xml|yaml|javascript|urlencoded|diff|patch)\b/;

export const textResult = (text: string): mcp.CallToolResult => ({
  content: [{ type: "text", text }],
});

const statusOf = ({ status, statusText }: Response): string => `${status} ${statusText}`.trim();

/** Without the query, which may hold a key. */
const addressOf = ({ url }: Response): string => url.replace(/\?.*/, "");

const mimeTypeOf = ({ headers }: Response): string =>
  (headers.get("content-type") ?? "").replace(/\s*;.*/, "").toLowerCase();

/** Stops reading once there is more than can be used. */
async function bytesOf({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    if ((size += chunk.length) > MOST_BYTES) break;
  }
  return Buffer.concat(chunks);
}

function decode(bytes: Buffer, { headers }: Response): string {
  const charset = /charset="?([\w-]+)/i.exec(headers.get("content-type") ?? "")?.[1];
  try {
    return new TextDecoder(charset).decode(bytes);
  } catch {
    return bytes.toString();
  }
}

function cut(text: string, most: number, advice: string = ""): string {
  if (text.length <= most) return text;
  const head = text.slice(0, most).replace(/[\ud800-\udbff]$/, "");
  return `${head}\n\n[The reply was cut: this is only its first ${most} characters.${advice}]`;
}

type Hide = (text: string) => string;

export interface Reply {
  response: Response;
  /** The method of the last request, if there was a redirect. */
  redirectedAs?: string;
}

/** Headers that a next call may need: to poll a job, to update safely, or to page. */
const leadsOn = /^((operation-)?location|etag|retry-after)$|cursor|continuation|next-|total-count/;

/** `hide` takes the credentials out of the links in a body, and out of anywhere in the headers. */
export async function successResult(
  { response, redirectedAs }: Reply,
  method: string,
  hide: { inBody: Hide; inHeaders: Hide },
): Promise<mcp.CallToolResult> {
  const bytes = await bytesOf(response);
  const lines = headerLines(response, method);
  if (bytes.length === 0 || response.status > 201) lines.unshift(`Success: ${statusOf(response)}`);
  // Some APIs say only in this header that there are more pages.
  const next = /<([^<>]*)>[^<]*;\s*rel="?next\b/i.exec(response.headers.get("link") ?? "")?.[1];
  if (next) lines.push(`There is a next page: ${next}`);
  // It may be a page for signing in, and not the outcome of the call.
  if (redirectedAs && (redirectedAs !== method || mimeTypeOf(response) === "text/html")) {
    lines.push(
      `The API redirected the call: this is the reply to ${redirectedAs} ${addressOf(response)}.`,
    );
  }
  const content = bytes.length > 0 ? bodyResult(bytes, response, hide.inBody).content : [];
  if (lines.length > 0) content.push({ type: "text", text: hide.inHeaders(lines.join("\n")) });
  return { content };
}

function headerLines({ headers }: Response, method: string): string[] {
  const isShown = (name: string, value: string): boolean => {
    if (/^(HEAD|OPTIONS)$/.test(method)) return !name.startsWith("set-cookie");
    // A weak ETag is of no use in If-Match, and some servers put one on everything.
    return leadsOn.test(name) && !(name === "etag" && value.startsWith("W/"));
  };
  return [...headers]
    .filter(([name, value]) => value && isShown(name, value))
    .map(([name, value]) => `${name}: ${value}`);
}

function bodyResult(bytes: Buffer, response: Response, hide: Hide): mcp.CallToolResult {
  const mimeType = mimeTypeOf(response);
  if (textTypes.test(mimeType)) {
    // JSON stays as it was sent, since parsing would round large numbers.
    return textResult(
      cut(hide(decode(bytes, response)), MOST_CHARACTERS, " Ask for less at a time."),
    );
  }
  if (bytes.length > MOST_BYTES) {
    return textResult(
      `The reply was cut: it is ${mimeType} of over ${MOST_BYTES} bytes, so none is shown.`,
    );
  }
  const data = bytes.toString("base64");
  const [type] = mimeType.split("/");
  if (type === "image" || type === "audio") return { content: [{ type, data, mimeType }] };
  const uri = addressOf(response);
  return { content: [{ type: "resource", resource: { uri, mimeType, blob: data } }] };
}

/** `hide` takes the credentials out of a body that repeats them. */
export async function errorResult(
  response: Response,
  hide: Hide,
  advice: string | undefined,
): Promise<mcp.CallToolResult> {
  const bytes = await bytesOf(response);
  const mimeType = mimeTypeOf(response);
  let text = textTypes.test(mimeType)
    ? hide(decode(bytes, response)).slice(0, MOST_CHARACTERS)
    : "";
  if (mimeType === "text/html") {
    text = text.replace(/<(script|style)\b.*?(<\/\1>|$)|<[^<>]*>/gis, " ").replace(/\s+/g, " ");
  }
  const retryAfter = response.headers.get("retry-after");
  const lines = [
    `The API answered ${statusOf(response)}.`,
    cut(text.trim(), MOST_ERROR_CHARACTERS),
    retryAfter && `Retry-After: ${retryAfter}`,
    advice,
  ];
  return { ...textResult(lines.filter(Boolean).join("\n")), isError: true };
}
