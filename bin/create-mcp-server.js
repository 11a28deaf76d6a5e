#!/usr/bin/env node
// Absent on Node 20.
require("node:module").enableCompileCache?.();
require("../dist/cli.cjs");
