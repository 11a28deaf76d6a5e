import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { completable, createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import {
  registerPrompt,
  registerTemplate,
} from "../../templates/typescript/base/src/mcp/register.ts";

const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "guarded", version: "1" });
  const complete = () => ["private"];
  registerTemplate(server, {
    name: "note",
    uriTemplate: "notes://{id}",
    scopes: ["read"],
    variables: z.object({ id: z.string() }),
    complete: { id: complete },
    read: () => "",
  });
  registerPrompt(server, {
    name: "sum_up",
    scopes: ["read"],
    argsSchema: z.object({ id: completable(z.string(), complete) }),
    handler: () => "",
  });
  return server;
});

test.each([
  [["read"], ["private"]],
  [["other"], []],
])("a caller with the scopes %j gets the completions %j", async (scopes, values) => {
  const authInfo = { token: "token", clientId: "app", scopes };
  const client = new Client(
    { name: "test", version: "1" },
    { versionNegotiation: { mode: "auto" } },
  );
  await client.connect(
    new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), {
      fetch: (input, init) => handler.fetch(new Request(input, init), { authInfo }),
    }),
  );
  onTestFinished(() => client.close());
  for (const ref of [
    { type: "ref/resource", uri: "notes://{id}" },
    { type: "ref/prompt", name: "sum_up" },
  ] as const) {
    const { completion } = await client.complete({ ref, argument: { name: "id", value: "" } });
    expect(completion.values).toEqual(values);
  }
});
