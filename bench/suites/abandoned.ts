// What a server keeps for clients that walk away: from a 2026-07-28 question, from a 2025-11-25
// session, or from a question in such a session.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { atMost, builtProject, env, type Row, scratch } from "../measure.ts";

const COUNT = 10_000;
/** Enough to fill the table of sessions, so that only growth past its bound is measured. */
const WARM_UP = 1500;

/** Resident memory follows the collector's moods. What is still reachable shows a leak. */
const reportHeap =
  'data:text/javascript,process.on("message",()=>{gc();setTimeout(()=>{gc();process.send(process.memoryUsage().heapUsed)},200)})';

const call = { name: "ship_order", arguments: { order: "1001" } };
let lastId = 0;
let sharedSession: Promise<string> | undefined;
const capabilities = { elicitation: {} };

function post(
  url: string,
  method: string,
  params: object,
  headers: Record<string, string> = {},
): Promise<Response> {
  return fetch(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: (lastId += 1), method, params }),
  });
}

/** Reads a response as far as `text`, and hangs up. */
async function readUntil(response: Response, text: string): Promise<void> {
  let seen = "";
  for await (const chunk of response.body ?? []) {
    seen += Buffer.from(chunk).toString();
    if (seen.includes(text)) return;
  }
  throw new Error(`Expected ${text}, but got ${response.status} ${seen}`);
}

async function openSession(url: string): Promise<string> {
  const clientInfo = { name: "bench", version: "1" };
  const response = await post(url, "initialize", {
    protocolVersion: "2025-11-25",
    capabilities,
    clientInfo,
  });
  const id = response.headers.get("mcp-session-id");
  const body = await response.text();
  if (!id) throw new Error(`No session: ${body}`);
  return id;
}

const clients: Record<string, (url: string) => Promise<unknown>> = {
  async "2026-07-28 questions"(url) {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientCapabilities": capabilities,
    };
    const headers = {
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": "tools/call",
      "mcp-name": call.name,
    };
    await readUntil(await post(url, "tools/call", { ...call, _meta }, headers), "input_required");
  },
  async "2025-11-25 sessions, each with an open question"(url) {
    const headers = { "mcp-session-id": await openSession(url) };
    await readUntil(await post(url, "tools/call", call, headers), "elicitation/create");
  },
  async "questions in one 2025-11-25 session"(url) {
    const headers = { "mcp-session-id": await (sharedSession ??= openSession(url)) };
    await readUntil(await post(url, "tools/call", call, headers), "elicitation/create");
  },
};

async function measure(
  project: string,
  name: string,
  abandon: (url: string) => Promise<unknown>,
): Promise<Row> {
  const server = spawn(process.execPath, ["--expose-gc", "--import", reportHeap, "dist/index.js"], {
    cwd: project,
    env: { ...env, PORT: "0", RATE_LIMIT: "0" },
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  try {
    const [line] = await once(createInterface(server.stderr!), "line");
    const url = /Listening on (http:[^\s"]+)/.exec(line)?.[1];
    if (!url) throw new Error(`The server did not start: ${line}`);

    const heapAfter = async (count: number): Promise<number> => {
      let left = count;
      const worker = async (): Promise<void> => {
        while (left-- > 0) await abandon(url);
      };
      await Promise.all(Array.from({ length: 10 }, worker));
      server.send("measure");
      const [bytes] = await once(server, "message");
      return bytes / 2 ** 20;
    };
    const before = await heapAfter(WARM_UP);
    const after = await heapAfter(COUNT);
    const detail = `${before.toFixed(1)} to ${after.toFixed(1)} MiB`;
    return atMost(`Heap after 10,000 more abandoned ${name}`, after / before, 1.15, "×", detail);
  } finally {
    server.kill("SIGKILL");
  }
}

export default async function abandoned(): Promise<Row[]> {
  const project = builtProject(scratch(), "orders", "--example", "orders", "--transport", "http");
  // Nothing is timed, so they can share the machine.
  return Promise.all(
    Object.entries(clients).map(([name, abandon]) => measure(project, name, abandon)),
  );
}
