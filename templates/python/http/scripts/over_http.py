"""Starts the server on HTTP for the Inspector."""

import os
import re
import secrets
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from project import PACKAGE


@contextmanager
def over_http(env: dict[str, str]) -> Iterator[dict[str, Any]]:
    """Runs the server on a free port, with a token of its own in case it asks for one."""
    token = secrets.token_urlsafe(32)
    env = {**os.environ, **env, "HOST": "127.0.0.1", "PORT": "0", "MCP_TOKENS": token}
    command = [sys.executable, "-P", "-m", PACKAGE, "--http"]
    server = subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True)
    assert server.stderr
    try:
        for line in server.stderr:
            sys.stderr.write(line)
            if listening := re.search(r"Listening on (\S+)", line):
                break
        else:
            sys.exit("The server did not start.")
        threading.Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
        yield {"type": "http", "url": listening[1], "headers": {"Authorization": f"Bearer {token}"}}
    finally:
        server.terminate()
        server.wait()
