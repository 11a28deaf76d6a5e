"""Starts the server on stdio."""

import argparse

from .core import stdio


def main() -> None:
    argparse.ArgumentParser(description="Serve MCP on stdio.").parse_args()
    stdio.serve()


if __name__ == "__main__":
    main()
