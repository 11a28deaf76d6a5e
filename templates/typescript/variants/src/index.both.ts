#!/usr/bin/env node
import module from "node:module";
import { claimStdout } from "./mcp/stdout.ts";

// Node 22 and later can keep compiled code between starts.
const compileCache = module as { enableCompileCache?(): void; flushCompileCache?(): void };
compileCache.enableCompileCache?.();

if (process.argv.includes("--http")) {
  const { serveOverHttp } = await import("./mcp/http/serve.ts");
  await serveOverHttp();
} else {
  // The server is loaded only now, so that not even a dependency can print to stdout.
  const output = claimStdout();
  const { serveOverStdio } = await import("./mcp/stdio.ts");
  await serveOverStdio(output);
}

// Node would save it only at a clean exit, and servers are often killed.
compileCache.flushCompileCache?.();
