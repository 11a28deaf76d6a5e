/** An HTTP error whose body is a JSON-RPC error, as clients expect. */
export function refusal(
  status: number,
  message: string,
  { code = -32000, headers }: { code?: number; headers?: Record<string, string> } = {},
): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code, message } }, { status, headers });
}
