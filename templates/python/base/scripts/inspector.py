"""Opens the server in the MCP Inspector, which npx fetches on first use. It needs Node.js."""

import argparse
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from project import ENVIRONMENT, INSPECTOR, PACKAGE, PROTOCOL_ERA, STDIO_ARGS, TRANSPORTS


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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smoke", action="store_true", help="only list the tools, as in CI")
    parser.add_argument("--transport", choices=TRANSPORTS, default=TRANSPORTS[0])
    options = parser.parse_args()
    npx = shutil.which("npx") or sys.exit("The Inspector needs Node.js, and npx was not found.")

    env = ENVIRONMENT | ({"MCP_TOOLING": "list"} if options.smoke else {})
    stdio: dict[str, Any] = {"command": sys.executable, "args": STDIO_ARGS, "env": env}
    running = over_http(env) if options.transport == "http" else nullcontext(stdio)
    with running as entry, tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "inspector.json")
        server = {"type": options.transport, **entry, "protocolEra": PROTOCOL_ERA}
        config.write_text(json.dumps({"mcpServers": {"server": server}}))
        command = [npx, "--yes", INSPECTOR, "--cli" if options.smoke else "--web"]
        command += ["--config", str(config)]
        if options.smoke:
            command += ["--server", "server", "--method", "tools/list"]
        return subprocess.call(command, env={"MCP_INSPECTOR_SECRET_STORE": "memory", **os.environ})


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        sys.exit(main())
