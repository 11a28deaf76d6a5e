"""Serves 2026-07-28 and 2025-11-25 clients alike, which is what the SDK does by itself."""

from typing import Any

from mcp.server.context import ServerMiddleware
from mcp.server.mcpserver import MCPServer

REVISIONS = ["2026-07-28", "2025-11-25"]
MIDDLEWARE: list[ServerMiddleware[Any]] = []


def run_stdio(server: MCPServer[Any]) -> None:
    server.run()
