// Makes a 2025-11-25 connection behave as handlers expect, in two places where the SDK does not.
import * as mcp from "@modelcontextprotocol/server";

const MAX_OPEN_QUESTIONS = 100;

export function adaptToLegacy({ server }: mcp.McpServer): void {
  const connect = server.connect.bind(server);
  server.connect = (transport) => {
    restoreNotFoundCode(transport);
    limitOpenQuestions(transport);
    return connect(transport);
  };
}

/** This revision gives a missing resource the code -32002, which the SDK rewrites. */
function restoreNotFoundCode(transport: mcp.Transport): void {
  onSend(transport, (message) => {
    if (!("error" in message)) return;
    const { code, message: text, data } = message.error;
    if (mcp.ProtocolError.fromError(code, text, data) instanceof mcp.ResourceNotFoundError) {
      message.error.code = mcp.ProtocolErrorCode.ResourceNotFound;
    }
  });
}

/** Each unanswered question keeps its call in memory, so past the limit the oldest fails. */
function limitOpenQuestions(transport: mcp.Transport): void {
  const open = new Set<unknown>();
  onReceive(transport, (message) => "method" in message || open.delete(message.id));
  onSend(transport, (message) => {
    if (!("method" in message)) return;
    if ("id" in message) open.add(message.id);
    else if (message.method === "notifications/cancelled") open.delete(message.params?.requestId);
    if (open.size <= MAX_OPEN_QUESTIONS) return;
    const [oldest] = open;
    transport.onmessage?.(failure(oldest as mcp.RequestId, "Too many questions are unanswered."));
  });
}

export function failure(id: mcp.RequestId, message: string): mcp.JSONRPCMessage {
  return { jsonrpc: "2.0", id, error: { code: mcp.INTERNAL_ERROR, message } };
}

function onSend(transport: mcp.Transport, listener: (message: mcp.JSONRPCMessage) => void): void {
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    listener(message);
    return send(message, options);
  };
}

export function onReceive(
  transport: mcp.Transport,
  listener: NonNullable<mcp.Transport["onmessage"]>,
): void {
  const { onmessage } = transport;
  transport.onmessage = (message, extra) => {
    onmessage?.(message, extra);
    listener(message, extra);
  };
}
