// Builds the server, starts it on a free port and opens it in the MCP Inspector.
import { build } from "./build.ts";
import { runInspector, smoke } from "./inspector.ts";
import { startHttp } from "./start-http.ts";

if (smoke) process.env.MCP_TOOLING = "list";
if (!(await build())) process.exit(1);
// If it does not start, the server has said why.
const { server, url, headers } = await startHttp("dist/index.js").catch(() => process.exit(1));
server.on("exit", () => process.exit(1));
process.exit(await runInspector({ type: "http", url, headers }));
