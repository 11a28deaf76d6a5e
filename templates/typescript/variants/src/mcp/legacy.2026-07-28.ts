// This server refuses 2025-11-25 clients, so it has nothing to adapt to them.
import type { McpServer } from "@modelcontextprotocol/server";

export function adaptToLegacy(_server: McpServer): void {}
