// Builds the server, starts it on a free port and opens it in the MCP Inspector.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { build } from "./build.ts";
import { runInspector, smoke } from "./inspector.ts";

if (!(await build())) process.exit(1);
const server = spawn(process.execPath, ["dist/index.js", "--http"], {
  stdio: ["ignore", "inherit", "pipe"],
  env: { ...process.env, HOST: "127.0.0.1", PORT: "0", MCP_TOOLING: smoke ? "list" : "" },
});
process.on("exit", () => server.kill());
server.on("exit", () => process.exit(1));

const url = await new Promise<string>((resolve) => {
  createInterface(server.stderr).on("line", (line) => {
    console.error(line);
    const address = /Listening on (http:[^\s"]+)/.exec(line)?.[1];
    if (address) resolve(address);
  });
});
process.exit(await runInspector({ type: "http", url }));
