name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    strategy:
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: ${{ matrix.python }}
      # Only the Inspector needs Node.js.
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: uv sync
      - run: uv run mypy
      - run: uv run ruff check
      - run: uv run ruff format --check
      - run: uv run pytest
      - run: uv run python scripts/manifest.py --check
      - run: uv run python scripts/inspector.py --smoke
