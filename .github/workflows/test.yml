# The README's test command and install, on each system's real build. The complete check is .ci/run.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      # These runners lack root, Wine and some of the browsers, so tests that need them are skipped, not failed.
      CI: "false"
      UV_PYTHON: ${{ matrix.python }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
      - run: uv run --extra test python scripts/check_install.py
      - run: uv run --extra test pytest -n 3
      - run: uv run --extra test pytest -n 3 -m long tests/release
