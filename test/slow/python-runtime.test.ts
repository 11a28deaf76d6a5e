// A Python server as the TypeScript client meets it, in each revision and on each transport.
import { beforeAll, describe, expect, test } from "vitest";
import { writeFiles } from "../support/cli.ts";
import { callTool, initialize, legacy, modern, openSession, send, soon } from "../support/http.ts";
import {
  expectHealthyPython,
  overPythonStdio,
  python,
  pythonProject,
  startPythonHttp,
} from "../support/python.ts";
import { newClient, overHttp, type Revision, revisions, textOf } from "../support/server.ts";

const fixtures = `
import os
from typing import Annotated, Any

import anyio
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.mcpserver import Context, Resolve
from pydantic import BaseModel

from ..core.ask import ask
from ..core.scopes import require_scopes
from ..server import server
from ..settings import settings

print("loading", end="")
os.write(1, b"loading too")
cancelled = []

class Colour(BaseModel):
    name: str

def ask_colour(ctx: Context):
    return ask(ctx, "Which?", Colour, fallback=Colour(name="grey"))

class Tree(BaseModel):
    label: str | None = None
    children: list["Tree"] = []

@server.tool()
def colour(answer: Annotated[Colour, Resolve(ask_colour)]) -> str:
    return answer.name

@server.tool()
def noisy() -> str:
    print("no line end", end="")
    return settings.API_KEY

@server.tool()
def kind(value: Any) -> str:
    return type(value).__name__

@server.tool()
def tree(root: Tree) -> Tree:
    return root

@server.tool()
def crash() -> str:
    raise RuntimeError("a secret")

@server.tool()
def whoami() -> str:
    require_scopes("notes:read")
    return get_access_token().client_id

@server.tool()
async def wait(ctx: Context) -> str:
    try:
        await ctx.report_progress(1)
        await anyio.sleep(60)
    except anyio.get_cancelled_exc_class():
        cancelled.append(1)
        raise
    return "done"

@server.tool()
def cancellations() -> str:
    return str(len(cancelled))
`;

const alice = { Authorization: "Bearer alice-0123456789abcdef" };
const bob = { Authorization: "Bearer bob-0123456789abcdef" };
const MCP_TOKENS = "alice:alice-0123456789abcdef:notes:read more, bob-0123456789abcdef";

let project: string;
let http: Awaited<ReturnType<typeof startPythonHttp>>;
beforeAll(async () => {
  const flags = "--example orders --transport both --auth bearer --env API_KEY --env REGION?";
  const entries = "--prompt repeat(times:integer) --resource notes://{id:integer}";
  project = await pythonProject(...`${flags} ${entries}`.split(" "));
  await expectHealthyPython(project);
  writeFiles(project, {
    "src/app/tools/fixtures.py": fixtures,
    ".env": '\ufeff# Settings\r\nAPI_KEY="from file"\r\n',
  });
  http = await startPythonHttp(project, { MCP_TOKENS, ALLOWED_ORIGINS: "https://app.example" });
});

const pairs = revisions.flatMap((revision) => ["stdio", "http"].map((over) => [revision, over]));

describe.each(pairs as [Revision, string][])("%s over %s", (revision, transport) => {
  const connect = (client: ReturnType<typeof newClient>) =>
    transport === "http"
      ? overHttp(client, http.url, alice)
      : overPythonStdio(client, project, { API_KEY: "" });

  test("asks the user, and tells a watcher", async () => {
    const client = newClient(revision, { capabilities: { elicitation: { form: {} } } });
    client.setRequestHandler("elicitation/create", () => ({
      action: "accept",
      content: { city: "Portland", zip: "97201" },
    }));
    const updates: string[] = [];
    client.setNotificationHandler("notifications/resources/updated", ({ params }) => {
      updates.push(params.uri);
    });
    await connect(client);
    const uri = "orders://1001";
    if (revision === "2025-11-25") await client.subscribeResource({ uri });
    else await client.listen({ resourceSubscriptions: [uri] });
    const result = await client.callTool({ name: "ship_order", arguments: { order: "1001" } });
    expect(textOf(result)).toContain("Portland");
    await soon(() => updates).toEqual([uri]);
    await client.close();
  });

  test("answers, fails and is cancelled as a TypeScript server is", async () => {
    const client = await connect(newClient(revision));
    const call = (name: string, args?: any) => client.callTool({ name, arguments: args });
    expect(textOf(await call("colour"))).toBe("grey");
    expect(await call("ship_order", { order: "1001" })).toMatchObject({ isError: true });
    expect(await call("noisy")).toMatchObject({ content: [{ text: "from file" }] });
    expect((await call("noisy")).structuredContent).toBeUndefined();
    expect(textOf(await call("kind", { value: "[1]" }))).toBe("str");
    const tree = await call("tree", { root: { label: "a", children: [{ label: "b" }] } });
    expect(tree.structuredContent).toEqual({
      label: "a",
      children: [{ label: "b", children: [] }],
    });
    const leaves = await call("tree", { root: { children: [{}] } });
    expect(leaves.structuredContent).toEqual({ children: [{ children: [] }] });
    const crash = await call("crash");
    expect([crash.isError, textOf(crash)]).toEqual([true, "Error executing tool crash"]);

    const invalid = { code: -32602 };
    await expect(call("nothing")).rejects.toMatchObject(invalid);
    await expect(client.readResource({ uri: "notes://x" })).rejects.toMatchObject(invalid);
    const prompt = client.getPrompt({ name: "repeat", arguments: { times: "x" } });
    await expect(prompt).rejects.toMatchObject(invalid);
    const { completion } = await client.complete({
      ref: { type: "ref/resource", uri: "orders://{id}" },
      argument: { name: "id", value: "1002" },
    });
    expect(completion.values).toEqual(["1002"]);

    const cancellations = async () => Number(textOf(await call("cancellations")));
    const before = await cancellations();
    const stop = new AbortController();
    const options = { signal: stop.signal, onprogress: () => stop.abort() };
    await expect(client.callTool({ name: "wait" }, options)).rejects.toThrow();
    await soon(cancellations).toBe(before + 1);
    await client.close();
  });
});

test("stdout carries only the protocol, from loading to exit", async () => {
  const input = `${initialize().body}\n`;
  const { stdout, stderr } = await python(project, ["-m", "app"], {}, input);
  expect(JSON.parse(stdout).result.serverInfo.name).toBe("app");
  expect(stderr).toContain("loading too");
});

describe("over HTTP", () => {
  const status = async (headers: object) =>
    (await send(http.url, modern("tools/list", {}, { ...alice, ...headers }))).status;

  test("a foreign Origin or Host, a wrong token and a large body are refused", async () => {
    expect(await status({ origin: "https://app.example" })).toBe(200);
    expect(await status({ origin: "https://app.example.evil.test" })).toBe(403);
    expect(await status({ origin: "http://app.example" })).toBe(403);
    expect(await status({ origin: "null" })).toBe(403);
    expect(await status({ host: "evil.test" })).toBe(403);
    expect(await status({ Authorization: undefined })).toBe(401);
    expect(await status({ Authorization: "Bearer wrong" })).toBe(401);
    const large = callTool("kind", { value: "x".repeat(5e6) }, alice);
    expect((await send(http.url, large)).status).toBe(413);
    expect((await fetch(new URL("/healthz", http.url))).status).toBe(200);
    expect(http.log.join()).not.toContain("0123456789abcdef");
  });

  test.each(revisions)("a handler knows its %s caller's name and scopes", async (revision) => {
    const whoami = async (headers: Record<string, string>) =>
      textOf(
        await (await overHttp(newClient(revision), http.url, headers)).callTool({ name: "whoami" }),
      );
    expect(await whoami(alice)).toBe("alice");
    await expect(whoami(bob)).rejects.toThrow("notes:read");
  });

  test("one caller cannot use another's session", async () => {
    const session = await openSession(http.url, alice);
    expect((await send(http.url, legacy("ping", {}, session))).status).toBe(200);
    expect((await send(http.url, legacy("ping", {}, { ...session, ...bob }))).status).toBe(404);
  });

  test.each([
    [{}, "MCP_TOKENS is not set"],
    [{ MCP_TOKENS, PORT: "http" }, "PORT is invalid"],
  ])("with %j it does not start", async (env, message) => {
    const { exitCode, stderr } = await python(project, ["-m", "app", "--http"], {
      PORT: "0",
      ...env,
    });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(stderr).not.toContain("Traceback");
  });
});

test.each(revisions)("a server for %s alone refuses the other revision", async (revision) => {
  const example = revision === "2026-07-28" ? "weather" : "time";
  const flags = ["--revision", revision, "--transport", "both", "--example", example];
  const single = await pythonProject(...flags);
  await expectHealthyPython(single);
  const other = revisions.find((each) => each !== revision)!;
  const { url } = await startPythonHttp(single);
  const connections = [
    (client: any) => overPythonStdio(client, single),
    (client: any) => overHttp(client, url),
  ];
  for (const connect of connections) {
    await expect(connect(newClient(other))).rejects.toThrow(/protocol version/i);
    const client = await connect(newClient(other, { versionNegotiation: { mode: "auto" } }));
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect((await client.listTools()).tools).not.toEqual([]);
    await client.close();
  }
});
