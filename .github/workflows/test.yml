name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  PCALAB_OFFLINE: "1"

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15" # launch.py provides the version in .python-version
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: bash .ci/run

  other-platforms:
    needs: linux
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - run: python launch.py test

  lowest-versions:
    needs: linux
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: python launch.py test
        env:
          UV_RESOLUTION: lowest-direct
