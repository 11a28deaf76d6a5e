// The same tools as a server of ours, a plain one on the SDK, and one on each peer.
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { cachedPackages } from "../../scripts/tool-cache.ts";
import { builtProject, scratch } from "../measure.ts";
import type { Launch } from "./talk.ts";

export interface Subject {
  /** Absent for a server that has no stdio transport. */
  stdio?: Launch;
  http: Launch;
  port: number;
}

const noTelemetry = { XMCP_TELEMETRY_DISABLED: "true", MCP_USE_ANONYMIZED_TELEMETRY: "false" };
const sdk = "@modelcontextprotocol/server@2.6.0";
const zod = "zod@4.6.7";

const shape = `{ text: z.string(), count: z.int().optional(), tags: z.array(z.string()).optional(), mode: z.enum(["a", "b"]).optional() }`;
const signature = "(text, count?:integer, tags?:string[], mode?:a|b): Echo the arguments";
const handler = `async (args) => ({ content: [{ type: "text", text: JSON.stringify(args) }] })`;
const namesOf = (tools: number): string[] => Array.from({ length: tools }, (_, n) => `tool_${n}`);

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function projectOn(packages: string[], files: Record<string, string>): Promise<string> {
  const cwd = join(scratch(), "server");
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  symlinkSync(
    join(await cachedPackages(...packages), "node_modules"),
    join(cwd, "node_modules"),
    "junction",
  );
  return cwd;
}

/** With its guards, its request log and a rate limit that the load never reaches. */
export async function ours(tools: number): Promise<Subject> {
  const flags = namesOf(tools).flatMap((name) => ["--tool", name + signature]);
  const cwd = builtProject(scratch(), "ours", "--transport", "both", ...flags);
  const port = await freePort();
  const env = { PORT: String(port), RATE_LIMIT: "100000000" };
  return {
    stdio: { cwd, args: ["dist/index.js"] },
    http: { cwd, env, args: ["dist/index.js", "--http"] },
    port,
  };
}

/** As the SDK's documentation shows it: unbundled, with the tools registered in the factory. */
export async function plain(tools: number): Promise<Subject> {
  const port = await freePort();
  const cwd = await projectOn([sdk, "@modelcontextprotocol/node@2.1.2", zod], {
    "server.mjs": `import { McpServer } from "@modelcontextprotocol/server";
      import * as z from "zod";
      export function factory() {
        const server = new McpServer({ name: "plain", version: "1.0.0" });
        for (const name of ${JSON.stringify(namesOf(tools))}) {
          server.registerTool(name, { description: "Echo the arguments", inputSchema: z.object(${shape}) }, ${handler});
        }
        return server;
      }`,
    "stdio.mjs": `import { serveStdio } from "@modelcontextprotocol/server/stdio";
      import { factory } from "./server.mjs";
      serveStdio(factory);`,
    "http.mjs": `import { createServer } from "node:http";
      import { toNodeHandler } from "@modelcontextprotocol/node";
      import { createMcpHandler } from "@modelcontextprotocol/server";
      import { factory } from "./server.mjs";
      createServer(toNodeHandler(createMcpHandler(factory))).listen(${port}, "127.0.0.1");`,
  });
  return { stdio: { cwd, args: ["stdio.mjs"] }, http: { cwd, args: ["http.mjs"] }, port };
}

export async function xmcp(): Promise<Subject> {
  const port = await freePort();
  const cwd = await projectOn(["xmcp@1.1.3", "@xmcp-dev/compiler@1.1.3", zod, sdk], {
    "package.json": '{ "name": "peer", "version": "1.0.0" }',
    "tsconfig.json": '{ "compilerOptions": { "skipLibCheck": true } }',
    "xmcp.config.ts": `export default {
      stdio: true,
      http: { host: "127.0.0.1", port: ${port} },
      paths: { tools: "./src/tools", prompts: false, resources: false },
      typescript: { skipTypeCheck: true },
    };`,
    "src/tools/tool_0.ts": `import { z } from "zod";
      export const schema = ${shape};
      export const metadata = { name: "tool_0", description: "Echo the arguments" };
      export default ${handler};`,
  });
  await execa(process.execPath, ["node_modules/xmcp/dist/cli.js", "build"], {
    cwd,
    env: noTelemetry,
  });
  const launch = (file: string): Launch => ({ cwd, env: noTelemetry, args: [file] });
  return { stdio: launch("dist/stdio.js"), http: launch("dist/http.js"), port };
}

export async function mcpUse(): Promise<Subject> {
  const port = await freePort();
  const cwd = await projectOn(["mcp-use@2.5.2", zod], {
    "http.mjs": `import { MCPServer } from "mcp-use";
      import { z } from "zod";
      const server = new MCPServer({ name: "peer", version: "1.0.0" });
      server.tool({ name: "tool_0", description: "Echo the arguments", inputSchema: z.object(${shape}) }, ${handler});
      await server.listen(${port}, { host: "127.0.0.1" });`,
  });
  return {
    http: { cwd, env: { ...noTelemetry, NODE_ENV: "production" }, args: ["http.mjs"] },
    port,
  };
}

/** The limit: Node with no SDK, answering every request with what a right answer holds. */
export async function bareNode(): Promise<Subject> {
  const port = await freePort();
  const answer = `'{"result":{"tools":["tool_0"],"text":"hello"}}\\n'`;
  const run = (source: string): Launch => ({ cwd: scratch(), args: ["-e", source] });
  return {
    stdio: run(`process.stdin.on("data", () => process.stdout.write(${answer}))`),
    http: run(
      `http.createServer((q, r) => q.resume().on("end", () => r.end(${answer}))).listen(${port}, "127.0.0.1")`,
    ),
    port,
  };
}
