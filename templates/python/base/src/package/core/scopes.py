"""Limits a tool, resource or prompt to some callers, on a server that authenticates them."""

from mcp import MCPError
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.types import INVALID_REQUEST


def require_scopes(*scopes: str) -> None:
    """Refuse a caller whose token lacks one of these. Over stdio there is no token to check."""
    token = get_access_token()
    if token and not set(scopes) <= set(token.scopes):
        raise MCPError(INVALID_REQUEST, f"Insufficient scope: this needs {' '.join(scopes)}.")
