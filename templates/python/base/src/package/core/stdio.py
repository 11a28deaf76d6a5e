"""Serves on standard input and output, where nothing but the protocol may be written."""

import io
import os
import sys
from contextlib import suppress

from . import load


def serve() -> None:
    # The SDK sends `print` to stderr while it serves. This does so while modules load, and after.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    protocol = os.dup(1)
    os.dup2(2, 1)
    load()
    sys.stdout.flush()
    os.dup2(protocol, 1)
    os.close(protocol)

    from ..server import server
    from .revisions import run_stdio

    try:
        with suppress(KeyboardInterrupt):
            run_stdio(server)
    finally:
        os.dup2(2, 1)


if __name__ == "__main__":
    serve()
