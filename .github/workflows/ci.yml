name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: bash .ci/run

  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # The gate that judges a pull request is the target branch's, not the pull request's own.
      - name: Take the gate from the base side
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.sha }}
        run: |
          rm -rf .gate
          git worktree add --quiet --detach .gate "$BASE"
      - uses: ./.gate
