// Speaks 2026-07-28 to a server directly, since a client library's own cost would blur the figures.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { env } from "../measure.ts";

export interface Launch {
  args: string[];
  cwd: string;
  env?: Record<string, string>;
  /** The server needs the 2025-11-25 handshake. */
  legacy?: boolean;
}

const _meta = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

export const request = (method: string, params: object = {}, legacy: boolean = false): string =>
  JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: legacy ? params : { ...params, _meta } });

export async function residentMib(pid: number | undefined): Promise<number> {
  return Number((await execa("ps", ["-o", "rss=", "-p", String(pid)])).stdout) / 1024;
}

/** Milliseconds from spawning a stdio server to its first list of `tools` tools, and its memory then. */
export async function firstList(
  launch: Launch,
  tools: number,
): Promise<{ ms: number; mib: number }> {
  const start = performance.now();
  const child = spawn(process.execPath, launch.args, {
    cwd: launch.cwd,
    env: { ...env, ...launch.env },
    stdio: ["pipe", "pipe", "ignore"],
  });
  child.stdin.write(`${request("tools/list")}\n`);
  for await (const line of createInterface(child.stdout)) {
    const ms = performance.now() - start;
    if (!line.startsWith("{")) continue;
    const listed = JSON.parse(line).result?.tools?.length;
    const mib = await residentMib(child.pid);
    child.kill();
    await once(child, "exit");
    if (listed !== tools)
      throw new Error(`${launch.cwd} did not list ${tools} tools: ${line.slice(0, 300)}`);
    return { ms, mib };
  }
  throw new Error(`${launch.cwd} ended without an answer.`);
}
