"""Serves 2026-07-28 only. An older client is told which revision it needs."""

from typing import Any

from mcp import MCPError
from mcp.server.context import CallNext, HandlerResult, ServerMiddleware, ServerRequestContext
from mcp.server.mcpserver import MCPServer
from mcp.types import UNSUPPORTED_PROTOCOL_VERSION

REVISIONS = ["2026-07-28"]


async def _refuse_older(ctx: ServerRequestContext[Any], call_next: CallNext) -> HandlerResult:
    if ctx.protocol_version in REVISIONS or ctx.request_id is None:
        return await call_next(ctx)
    requested = (ctx.params or {}).get("protocolVersion", ctx.protocol_version)
    data = {"supported": REVISIONS, "requested": requested}
    raise MCPError(UNSUPPORTED_PROTOCOL_VERSION, "Unsupported protocol version", data)


MIDDLEWARE: list[ServerMiddleware[Any]] = [_refuse_older]


def run_stdio(server: MCPServer[Any]) -> None:
    server.run()
