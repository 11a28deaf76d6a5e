#!/usr/bin/env node
import module from "node:module";

// Node 22 and later can keep compiled code between starts, for what is loaded after this line.
(module as { enableCompileCache?(): void }).enableCompileCache?.();

const { serveOverHttp } = await import("./mcp/http/serve.ts");
await serveOverHttp();
