// Builds the server and opens it in the MCP Inspector, over stdio.
import { resolve } from "node:path";
import { build } from "./build.ts";
import { runInspector, smoke } from "./inspector.ts";

if (!(await build())) process.exit(1);
process.exitCode = await runInspector({
  type: "stdio",
  command: process.execPath,
  args: [resolve("dist/index.js")],
  env: smoke ? { MCP_TOOLING: "list" } : {},
});
