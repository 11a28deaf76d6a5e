// An HTTP server on loopback that records what it gets.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { afterAll } from "vitest";

export interface Received {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export type Answer = (response: ServerResponse, request: Received) => unknown;

export const answerWith =
  (body: unknown, status = 200, type = "application/json"): Answer =>
  (response) =>
    response
      .writeHead(status, { "content-type": type })
      .end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));

const stops: (() => void)[] = [];
afterAll(() => stops.splice(0).forEach((stop) => stop()));

export async function startMock(answer: Answer = answerWith({ ok: true })) {
  const mock = { origin: "", requests: [] as Received[], answer };
  const server = createServer(async (request, response) => {
    const { method = "", url = "", headers } = request;
    const received = { method, url, headers, body: await buffer(request) };
    mock.requests.push(received);
    mock.answer(response, received);
  });
  // A test may keep this process busy, and a late timer would then close a connection in use.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  stops.push(() => server.close().closeAllConnections());
  mock.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return mock;
}
