#!/usr/bin/env node
import module from "node:module";

// Absent on Node 20.
module.enableCompileCache?.();
await import("../dist/cli.js");
