"""Serves /mcp and /healthz over HTTP. .env.example says what each setting means."""

import socket
import sys
from contextlib import suppress
from ipaddress import ip_address

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import BaseModel, Field, PositiveFloat, PositiveInt
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route

from ..server import server
from .auth import authentication
from .env import read_settings
from .origins import origin_guards


class HttpSettings(BaseModel):
    HOST: str = "127.0.0.1"
    PORT: int = Field(3000, ge=0, le=65535)
    ALLOW_UNAUTHENTICATED: bool = False
    MAX_BODY_BYTES: PositiveInt = 4_194_304
    MAX_SESSIONS: PositiveInt = 1000
    SESSION_IDLE_SECONDS: PositiveFloat = 1800
    SHUTDOWN_SECONDS: PositiveInt = 25


def create_app(settings: HttpSettings, middleware: list[Middleware]) -> Starlette:
    mcp_app = server.streamable_http_app(
        max_request_body_size=settings.MAX_BODY_BYTES,
        max_sessions=settings.MAX_SESSIONS,
        session_idle_timeout=settings.SESSION_IDLE_SECONDS,
        # origins.py makes these checks instead, before a caller's token is looked at.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    return Starlette(
        routes=[
            Route("/healthz", lambda _: JSONResponse({"status": "ok"})),
            Mount("/", mcp_app, middleware=middleware),
        ],
        lifespan=lambda _: server.session_manager.run(),
    )


def serve() -> None:
    settings = read_settings(HttpSettings)
    auth = authentication()
    host = settings.HOST.strip()
    own_name, family = (f"[{host}]", socket.AF_INET6) if ":" in host else (host, socket.AF_INET)
    if not (auth or _is_loopback(host) or settings.ALLOW_UNAUTHENTICATED):
        sys.exit(
            f"HOST={host} lets other machines in, and this server has no authentication. "
            "If something in front of it has, set ALLOW_UNAUTHENTICATED=true."
        )
    config = uvicorn.Config(
        create_app(settings, [*origin_guards(own_name), *auth]),
        log_config=None,
        # It would log each URL's query, where a client may put a token.
        access_log=False,
        proxy_headers=False,
        timeout_graceful_shutdown=settings.SHUTDOWN_SECONDS,
    )
    try:
        listener = socket.create_server((host, settings.PORT), family=family)
    except OSError as error:
        sys.exit(f"Cannot listen on {own_name}:{settings.PORT} ({error}). Check HOST and PORT.")
    # Connections inherit this. Without it, a reply sent in two parts waits for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"Listening on http://{own_name}:{listener.getsockname()[1]}/mcp", file=sys.stderr)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
