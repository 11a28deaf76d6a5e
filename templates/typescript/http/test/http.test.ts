// The server as it is deployed: a process of its own, reached over HTTP.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { afterAll, expect, inject, onTestFinished, test } from "vitest";
import { negotiation } from "../scripts/project.ts";
import { startHttp } from "../scripts/start-http.ts";
import { connect } from "./client.ts";

const { server, url, headers } = await startHttp("--import", "tsx", "src/index.ts");
afterAll(() => void server.kill());

test("lists its tools over HTTP", async () => {
  const versionNegotiation = negotiation(inject("revision"));
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
  );
  onTestFinished(() => client.close());

  const inProcess = await (await connect()).listTools();
  expect((await client.listTools()).tools).toEqual(inProcess.tools);
});

test("answers health checks", async () => {
  expect((await fetch(new URL("/healthz", url))).status).toBe(200);
});

test("refuses a web page from elsewhere", async () => {
  const foreign = { ...headers, Origin: "https://elsewhere.invalid" };
  expect((await fetch(url, { method: "POST", headers: foreign })).status).toBe(403);
});
